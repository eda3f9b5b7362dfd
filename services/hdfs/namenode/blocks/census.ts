import { NONE } from '../namespace/slots.ts';
import { ROOT } from '../namespace/tree.ts';
import type { Namesystem } from '../namesystem.ts';

/** The health of the blocks, as `dfsadmin -report` shows it. */
export class Census {
  underReplicated = 0;
  highestPriority = 0;
  corrupt = 0;
  missing = 0;
  missingWithReplicationOne = 0;

  constructor(private readonly fs: Namesystem) {}

  /** Counts a range of block rows. */
  count(from: number, to: number): void {
    const { tree, replicas, redundancy } = this.fs;
    for (let block = from; block < to; block++) {
      const file = tree.blocks.file[block];
      if (file === NONE) continue;
      const replication = redundancy.replicationOf(block);
      const holders = replicas.holders(block);
      const serving = holders.filter((node) => node.isInService);
      const isCorrupt = replicas.hasBadReplica(block);
      if (serving.length >= replication && !isCorrupt) continue;
      if (tree.writerOf(block) || !tree.isWithin(file, ROOT)) continue;
      if (isCorrupt) this.corrupt++;
      if (serving.length < replication) this.underReplicated++;
      if (holders.length === 1 && replication > 1) this.highestPriority++;
      if (holders.length > 0) continue;
      this.missing++;
      if (replication === 1) this.missingWithReplicationOne++;
    }
  }
}
