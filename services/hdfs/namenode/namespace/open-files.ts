import type { Inode } from './inode-table.ts';

/** The holder of a file's lease while the NameNode itself is closing it. */
export const RECOVERY_HOLDER = 'HDFS_NameNode';

export interface OpenFile {
  readonly inode: Inode;
  readonly fileId: number;
  /** The client that holds the lease. */
  holder: string;
  readonly machine: string;
  /** Only a file's last block is ever unfinished. */
  lastBlock: 'complete' | 'writing' | 'truncating';
  /** The uuids of the DataNodes that the unfinished block was sent to. */
  pipeline: readonly string[];
}

export class OpenFiles {
  private readonly byInode = new Map<Inode, OpenFile>();
  private readonly byFileId = new Map<number, OpenFile>();

  add(file: OpenFile): void {
    this.byInode.set(file.inode, file);
    this.byFileId.set(file.fileId, file);
  }

  remove(inode: Inode): void {
    const file = this.byInode.get(inode);
    if (!file) return;
    this.byInode.delete(inode);
    this.byFileId.delete(file.fileId);
  }

  at(inode: Inode): OpenFile | undefined {
    return this.byInode.get(inode);
  }

  withId(fileId: number): OpenFile | undefined {
    return this.byFileId.get(fileId);
  }

  all(): OpenFile[] {
    return [...this.byInode.values()];
  }
}
