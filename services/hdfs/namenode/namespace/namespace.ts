import type { Edit, EditCall, EditOf } from './edits.ts';
import type { Attributes, Inode } from './inode-table.ts';
import { RECOVERY_HOLDER, type OpenFile } from './open-files.ts';
import { RetryCache } from './retry-cache.ts';
import { NONE } from './slots.ts';
import { Tree } from './tree.ts';

/** Each is the last one issued. They start where Hadoop's do, so the first block is `blk_1073741825_1001`. */
export interface Counters {
  txid: number;
  inodeId: number;
  blockId: number;
  stamp: number;
}

/**
 * All that a NameNode keeps on disk. `apply` is its only mutator, live, in replay and in a checkpoint, so an
 * image and the edits behind it always give back the same state.
 */
export class Namespace {
  readonly tree = new Tree();
  readonly retryCache = new RetryCache();
  readonly expectedNodes = new Set<string>();
  readonly last: Counters = { txid: 0, inodeId: 16385, blockId: 2 ** 30, stamp: 1000 };

  /** A namespace that holds only its root. */
  static formatted(owner: string, group: string): Namespace {
    const namespace = new Namespace();
    const { tree, last } = namespace;
    const attributeSet = tree.inodes.intern(directoryAttributes({ owner, group, mode: 0o755 }));
    tree.create({ id: last.inodeId, name: '', attributeSet, modifiedAt: 0, accessedAt: 0 });
    return namespace;
  }

  apply(edit: Edit): void {
    const result = this.change(edit) ?? 0;
    const { rpcClientId, rpcCallId = 0 } = edit as EditCall;
    if (rpcClientId !== undefined) this.retryCache.remember(rpcClientId, rpcCallId, result);
    this.last.txid++;
  }

  /** Returns what a repeat of the call must be told, if that is more than "done". */
  private change(edit: Edit): number | void {
    const { tree } = this;
    const { inodes } = tree;
    switch (edit.op) {
      case 'OP_START_LOG_SEGMENT':
        return;
      case 'OP_MKDIR':
        return void this.addInode(edit, directoryAttributes(edit), 0);
      case 'OP_ADD':
        return this.addFile(edit);
      case 'OP_ADD_BLOCK':
        return this.addBlock(edit);
      case 'OP_UPDATE_BLOCKS':
        return this.updateLastBlock(edit);
      case 'OP_ABANDON_BLOCK':
        return this.abandonBlock(this.openFileAt(edit.path));
      case 'OP_CLOSE':
        return this.close(this.openFileAt(edit.path), edit.timestamp);
      case 'OP_APPEND':
        return this.append(edit);
      case 'OP_TRUNCATE':
        return this.truncate(edit);
      case 'OP_CONCAT_DELETE':
        return this.concat(edit);
      case 'OP_RENAME':
        return this.rename(edit);
      case 'OP_DELETE':
        return this.remove(this.inodeAt(edit.path), edit.timestamp);
      case 'OP_SET_REPLICATION': {
        const file = this.inodeAt(edit.path);
        return tree.resize(file, () => inodes.changeAttributes(file, { replication: edit.replication }));
      }
      case 'OP_SET_PERMISSIONS':
        return inodes.changeAttributes(this.inodeAt(edit.path), { mode: edit.mode });
      case 'OP_SET_OWNER':
        return inodes.changeAttributes(this.inodeAt(edit.path), { owner: edit.owner, group: edit.group });
      case 'OP_TIMES': {
        const inode = this.inodeAt(edit.path);
        inodes.modifiedAt[inode] = edit.mtime;
        inodes.accessedAt[inode] = edit.atime;
        return;
      }
      case 'OP_SET_QUOTA': {
        const directory = tree.directory(this.inodeAt(edit.path));
        directory.nameQuota = edit.nameQuota;
        directory.spaceQuota = edit.spaceQuota;
        return;
      }
      case 'OP_REASSIGN_LEASE':
        this.openFileAt(edit.path).holder = edit.clientName;
        return;
      case 'OP_SET_GENSTAMP':
        this.last.stamp = edit.genStamp;
        this.last.blockId = edit.blockId;
        return;
      case 'OP_SET_DATANODE':
        if (edit.isExpected) this.expectedNodes.add(edit.datanodeUuid);
        else this.expectedNodes.delete(edit.datanodeUuid);
        return;
      case 'OP_EXPIRE_CALLS':
        return this.retryCache.expire();
    }
  }

  private addInode(edit: EditOf<'OP_MKDIR' | 'OP_ADD'>, attributes: Attributes, accessedAt: number): Inode {
    const { tree } = this;
    const { parent, names } = tree.resolve(edit.path);
    const name = names[names.length - 1];
    const attributeSet = tree.inodes.intern(attributes);
    const inode = tree.create({
      id: edit.inodeId,
      name,
      attributeSet,
      modifiedAt: edit.timestamp,
      accessedAt,
    });
    tree.attach(inode, parent, name);
    tree.inodes.modifiedAt[parent] = edit.timestamp;
    this.last.inodeId = edit.inodeId;
    return inode;
  }

  private addFile(edit: EditOf<'OP_ADD'>): number {
    const { owner, group, mode, replication, blockSize } = edit;
    const attributes = { isDirectory: false, owner, group, mode, replication, blockSize };
    const inode = this.addInode(edit, attributes, edit.timestamp);
    return this.open(inode, edit.clientName, edit.clientMachine).fileId;
  }

  private open(inode: Inode, holder: string, machine: string): OpenFile {
    const fileId = this.tree.inodes.id[inode];
    const file: OpenFile = { inode, fileId, holder, machine, lastBlock: 'complete', pipeline: [] };
    this.tree.openFiles.add(file);
    return file;
  }

  private close({ inode }: OpenFile, time: number): void {
    this.tree.openFiles.remove(inode);
    this.tree.inodes.modifiedAt[inode] = time;
  }

  private addBlock({ path, blockId, genStamp, pipeline }: EditOf<'OP_ADD_BLOCK'>): void {
    const file = this.openFileAt(path);
    this.tree.resize(file.inode, () => {
      this.tree.addBlock(file.inode, blockId, genStamp, 0);
      setPipeline(file, pipeline);
    });
    this.last.blockId = blockId;
    this.last.stamp = genStamp;
  }

  private updateLastBlock({ path, genStamp, numBytes, pipeline }: EditOf<'OP_UPDATE_BLOCKS'>): void {
    const { tree } = this;
    const file = this.openFileAt(path);
    const block = tree.inodes.lastBlock[file.inode];
    tree.resize(file.inode, () => {
      tree.blocks.stamp[block] = genStamp;
      tree.blocks.length[block] = numBytes;
      setPipeline(file, pipeline);
    });
  }

  private abandonBlock(file: OpenFile): void {
    this.tree.resize(file.inode, () => {
      this.tree.removeLastBlock(file.inode);
      setPipeline(file, []);
    });
  }

  private append({ path, pipeline, clientName, clientMachine }: EditOf<'OP_APPEND'>): number {
    const file = this.open(this.inodeAt(path), clientName, clientMachine);
    this.tree.resize(file.inode, () => setPipeline(file, pipeline));
    return file.fileId;
  }

  /** Returns 1 if the file is closed at its new length, and 0 if a block has yet to be cut. */
  private truncate({ path, timestamp, newLength, pipeline }: EditOf<'OP_TRUNCATE'>): number {
    const { tree } = this;
    const { inodes, blocks } = tree;
    const inode = this.inodeAt(path);
    let surplus = tree.lengthOf(inode) - newLength;
    inodes.modifiedAt[inode] = timestamp;
    tree.resize(inode, () => {
      while (surplus > 0 && surplus >= blocks.length[inodes.lastBlock[inode]]) {
        surplus -= blocks.length[inodes.lastBlock[inode]];
        tree.removeLastBlock(inode);
      }
      if (surplus === 0) return;
      blocks.length[inodes.lastBlock[inode]] -= surplus;
      const file = this.open(inode, RECOVERY_HOLDER, '');
      file.lastBlock = 'truncating';
      file.pipeline = pipeline;
    });
    return surplus === 0 ? 1 : 0;
  }

  private concat({ path, timestamp, sources }: EditOf<'OP_CONCAT_DELETE'>): void {
    const { tree } = this;
    const { inodes, blocks } = tree;
    const target = this.inodeAt(path);
    tree.resize(target, () => {
      for (const source of sources.map((sourcePath) => this.inodeAt(sourcePath))) {
        const moving = tree.blocksOf(source);
        tree.resize(source, () => (inodes.lastBlock[source] = NONE));
        this.remove(source, timestamp);
        for (const block of moving) {
          blocks.file[block] = target;
          blocks.previous[block] = inodes.lastBlock[target];
          inodes.lastBlock[target] = block;
        }
      }
    });
    inodes.modifiedAt[target] = timestamp;
  }

  private rename({ path, destination, timestamp }: EditOf<'OP_RENAME'>): void {
    const { tree } = this;
    const inode = this.inodeAt(path);
    const { parent, names, inode: replaced } = tree.resolve(destination);
    if (replaced !== NONE) tree.remove(replaced);
    tree.inodes.modifiedAt[tree.inodes.parent[inode]] = timestamp;
    tree.inodes.modifiedAt[parent] = timestamp;
    tree.move(inode, parent, names[names.length - 1]);
  }

  private remove(inode: Inode, time: number): void {
    this.tree.inodes.modifiedAt[this.tree.inodes.parent[inode]] = time;
    this.tree.remove(inode);
  }

  private inodeAt(path: string): Inode {
    const { inode } = this.tree.resolve(path);
    if (inode === NONE) throw new Error(`${path} does not exist`);
    return inode;
  }

  private openFileAt(path: string): OpenFile {
    const file = this.tree.openFiles.at(this.inodeAt(path));
    if (!file) throw new Error(`${path} is not open`);
    return file;
  }
}

function directoryAttributes({
  owner,
  group,
  mode,
}: Pick<Attributes, 'owner' | 'group' | 'mode'>): Attributes {
  return { isDirectory: true, owner, group, mode, replication: 0, blockSize: 0 };
}

function setPipeline(file: OpenFile, pipeline: readonly string[]): void {
  file.pipeline = pipeline;
  file.lastBlock = pipeline.length > 0 ? 'writing' : 'complete';
}
