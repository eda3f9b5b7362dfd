import { NO_QUOTA } from '../../protocol/file-messages.ts';
import { BlockTable, type Block } from './block-table.ts';
import { InodeTable, type Inode, type NewInode } from './inode-table.ts';
import { OpenFiles, type OpenFile } from './open-files.ts';
import { NONE } from './slots.ts';

/** The first inode that a tree is given. */
export const ROOT: Inode = 1;

const SWEEP_SLICE = 2000;

/** What a subtree holds, its top included. */
export interface Usage {
  files: number;
  directories: number;
  length: number;
  /** Bytes on all replicas. A block that is being written counts as full. */
  space: number;
}

/** Its usage is kept current, so that quotas, `du` and moving a large tree need no walk. */
export interface Directory extends Usage {
  /** In the order of their names. */
  readonly children: Inode[];
  nameQuota: number;
  spaceQuota: number;
}

/** How far a path leads. */
export interface Resolved {
  /** Without doubled or trailing slashes. */
  readonly path: string;
  readonly names: readonly string[];
  /** The root, then an inode for each name, as far as they exist. */
  readonly trail: readonly Inode[];
  /** `NONE` if the path does not exist. */
  readonly inode: Inode;
  /** `NONE` for the root, and if the parent does not exist. */
  readonly parent: Inode;
}

/** The directories, files and blocks. It checks nothing: requests are validated before they become edits. */
export class Tree {
  readonly inodes = new InodeTable();
  readonly blocks = new BlockTable();
  readonly openFiles = new OpenFiles();
  /** Told before a block's row is freed. */
  onBlockRemoved: (block: Block) => void = () => undefined;
  private readonly directories = new Map<Inode, Directory>();
  /** Deleted inodes whose rows have not been freed yet. */
  private readonly garbage: Inode[] = [];

  resolve(text: string): Resolved {
    const names = text.split('/').filter((name) => name !== '');
    const trail = [ROOT];
    for (let inode = ROOT, depth = 0; depth < names.length; depth++) {
      inode = this.child(inode, names[depth]);
      if (inode === NONE) break;
      trail.push(inode);
    }
    const isTidy = !text.includes('//') && !text.endsWith('/');
    return {
      path: isTidy ? text : `/${names.join('/')}`,
      names,
      trail,
      inode: trail.at(names.length) ?? NONE,
      parent: names.length === 0 ? NONE : (trail.at(names.length - 1) ?? NONE),
    };
  }

  child(parent: Inode, name: string): Inode {
    const children = this.directories.get(parent)?.children;
    const index = children ? this.inodes.names.search(children, name) : -1;
    return children && index >= 0 ? children[index] : NONE;
  }

  /** The index of the first child whose name is past `name`. */
  indexAfter({ children }: Directory, name: string): number {
    const index = this.inodes.names.search(children, name);
    return index >= 0 ? index + 1 : ~index;
  }

  isDirectory(inode: Inode): boolean {
    return this.inodes.attributes(inode).isDirectory;
  }

  directory(inode: Inode): Directory {
    const directory = this.directories.get(inode);
    if (!directory) throw new Error(`Inode ${this.inodes.id[inode]} is not a directory`);
    return directory;
  }

  pathOf(inode: Inode): string {
    let path = '';
    for (let at = inode; at > ROOT; at = this.inodes.parent[at])
      path = `/${this.inodes.names.text(at)}${path}`;
    return path || '/';
  }

  /** An inode lies within itself. */
  isWithin(inode: Inode, ancestor: Inode): boolean {
    let at = inode;
    while (at !== ancestor && at !== NONE) at = this.inodes.parent[at];
    return at !== NONE;
  }

  blocksOf(file: Inode): Block[] {
    const blocks: Block[] = [];
    for (let block = this.inodes.lastBlock[file]; block !== NONE; block = this.blocks.previous[block]) {
      blocks.push(block);
    }
    return blocks.reverse();
  }

  lengthOf(file: Inode): number {
    const { length, previous } = this.blocks;
    let total = 0;
    for (let block = this.inodes.lastBlock[file]; block !== NONE; block = previous[block])
      total += length[block];
    return total;
  }

  /** The open file whose unfinished block this is. */
  writerOf(block: Block): OpenFile | undefined {
    const inode = this.blocks.file[block];
    const file = this.openFiles.at(inode);
    return file && file.lastBlock !== 'complete' && this.inodes.lastBlock[inode] === block ? file : undefined;
  }

  usageOf(inode: Inode): Readonly<Usage> {
    const { isDirectory, replication, blockSize } = this.inodes.attributes(inode);
    if (isDirectory) return this.directory(inode);
    const length = this.lengthOf(inode);
    const isWriting = this.openFiles.at(inode)?.lastBlock === 'writing';
    const reserved = isWriting ? blockSize - this.blocks.length[this.inodes.lastBlock[inode]] : 0;
    return { files: 1, directories: 0, length, space: (length + reserved) * replication };
  }

  /** Makes an inode that has no parent yet. */
  create(values: NewInode): Inode {
    const inode = this.inodes.add(values);
    if (this.isDirectory(inode)) {
      const empty = { files: 0, directories: 1, length: 0, space: 0 };
      this.directories.set(inode, { ...empty, children: [], nameQuota: NO_QUOTA, spaceQuota: NO_QUOTA });
    }
    return inode;
  }

  /** `name` must be the inode's own. */
  attach(inode: Inode, parent: Inode, name: string): void {
    const { children } = this.directory(parent);
    const index = ~this.inodes.names.search(children, name);
    if (index < 0) throw new Error(`${this.pathOf(parent)} already holds ${name}`);
    if (index === children.length) children.push(inode);
    else children.splice(index, 0, inode);
    this.inodes.parent[inode] = parent;
    this.charge(inode, 1);
  }

  move(inode: Inode, parent: Inode, name: string): void {
    this.detach(inode);
    this.inodes.names.release(inode);
    this.inodes.names.set(inode, name);
    this.attach(inode, parent, name);
  }

  /** Makes a change that can alter a file's length or the space that it takes. */
  resize(file: Inode, change: () => void): void {
    this.charge(file, -1);
    change();
    this.charge(file, 1);
  }

  addBlock(file: Inode, id: number, stamp: number, length: number): void {
    this.inodes.lastBlock[file] = this.blocks.add(id, stamp, length, file, this.inodes.lastBlock[file]);
  }

  removeLastBlock(file: Inode): void {
    const block = this.inodes.lastBlock[file];
    this.onBlockRemoved(block);
    this.inodes.lastBlock[file] = this.blocks.previous[block];
    this.blocks.release(block);
  }

  /** The subtree is gone at once. A large one is freed later, by calls of `sweep`. */
  remove(inode: Inode): void {
    this.detach(inode);
    const { files, directories } = this.usageOf(inode);
    this.garbage.push(inode);
    if (files + directories <= SWEEP_SLICE) {
      this.sweep(files + directories);
      return;
    }
    for (const file of this.openFiles.all()) {
      if (this.isWithin(file.inode, inode)) this.empty(file.inode);
    }
  }

  get hasGarbage(): boolean {
    return this.garbage.length > 0;
  }

  sweep(limit = SWEEP_SLICE): void {
    for (let freed = 0; freed < limit && this.hasGarbage;) {
      const inode = this.garbage[this.garbage.length - 1];
      const child = this.directories.get(inode)?.children.pop();
      if (child !== undefined) {
        this.garbage.push(child);
        continue;
      }
      this.garbage.pop();
      this.empty(inode);
      this.directories.delete(inode);
      this.inodes.release(inode);
      freed++;
    }
  }

  private empty(file: Inode): void {
    while (this.inodes.lastBlock[file] !== NONE) this.removeLastBlock(file);
    this.openFiles.remove(file);
  }

  private detach(inode: Inode): void {
    this.charge(inode, -1);
    const { children } = this.directory(this.inodes.parent[inode]);
    children.splice(this.inodes.names.search(children, this.inodes.names.text(inode)), 1);
    this.inodes.parent[inode] = NONE;
  }

  private charge(inode: Inode, sign: 1 | -1): void {
    const { files, directories, length, space } = this.usageOf(inode);
    for (let above = this.inodes.parent[inode]; above !== NONE; above = this.inodes.parent[above]) {
      const total = this.directory(above);
      total.files += sign * files;
      total.directories += sign * directories;
      total.length += sign * length;
      total.space += sign * space;
    }
  }
}
