import { NameTable } from './name-table.ts';
import { INITIAL_CAPACITY, NONE, Slots, widened } from './slots.ts';

/** A row of the inode table. It may be reused once its file is deleted, so never keep one across an `await`. */
export type Inode = number;

/** The properties that many inodes share. Each distinct set is stored once. */
export interface Attributes {
  readonly isDirectory: boolean;
  readonly owner: string;
  readonly group: string;
  readonly mode: number;
  readonly replication: number;
  readonly blockSize: number;
}

export interface NewInode {
  readonly id: number;
  readonly name: string;
  /** From `intern`. */
  readonly attributeSet: number;
  readonly modifiedAt: number;
  readonly accessedAt: number;
}

export class InodeTable {
  /** The `fileId` that clients see. It is never reused. */
  id = new Float64Array(INITIAL_CAPACITY);
  parent = new Int32Array(INITIAL_CAPACITY);
  attributeSet = new Uint32Array(INITIAL_CAPACITY);
  modifiedAt = new Float64Array(INITIAL_CAPACITY);
  accessedAt = new Float64Array(INITIAL_CAPACITY);
  lastBlock = new Int32Array(INITIAL_CAPACITY);
  readonly names = new NameTable();
  readonly attributeSets: Attributes[] = [];
  private readonly attributeSetsByKey = new Map<string, number>();
  private readonly slots = new Slots((capacity) => this.grow(capacity));

  get count(): number {
    return this.slots.count;
  }

  add({ id, name, attributeSet, modifiedAt, accessedAt }: NewInode): Inode {
    const inode = this.slots.take();
    this.id[inode] = id;
    this.parent[inode] = NONE;
    this.attributeSet[inode] = attributeSet;
    this.modifiedAt[inode] = modifiedAt;
    this.accessedAt[inode] = accessedAt;
    this.lastBlock[inode] = NONE;
    this.names.set(inode, name);
    return inode;
  }

  release(inode: Inode): void {
    this.names.release(inode);
    this.slots.release(inode);
  }

  attributes(inode: Inode): Attributes {
    return this.attributeSets[this.attributeSet[inode]];
  }

  changeAttributes(inode: Inode, changes: Partial<Attributes>): void {
    this.attributeSet[inode] = this.intern({ ...this.attributes(inode), ...changes });
  }

  intern({ isDirectory, owner, group, mode, replication, blockSize }: Attributes): number {
    const key = `${+isDirectory} ${mode} ${replication} ${blockSize} ${owner.length} ${owner}${group}`;
    let index = this.attributeSetsByKey.get(key);
    if (index === undefined) {
      index = this.attributeSets.push({ isDirectory, owner, group, mode, replication, blockSize }) - 1;
      this.attributeSetsByKey.set(key, index);
    }
    return index;
  }

  private grow(capacity: number): void {
    this.id = widened(this.id, capacity);
    this.parent = widened(this.parent, capacity);
    this.attributeSet = widened(this.attributeSet, capacity);
    this.modifiedAt = widened(this.modifiedAt, capacity);
    this.accessedAt = widened(this.accessedAt, capacity);
    this.lastBlock = widened(this.lastBlock, capacity);
    this.names.grow(capacity);
  }
}
