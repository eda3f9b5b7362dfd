import { blockName } from '../../protocol/blocks.ts';
import type { ReportedReplica } from '../../protocol/datanode-protocol.ts';

export interface ReplicaPaths {
  readonly folder: string;
  readonly data: string;
  readonly meta: string;
}

export type ReplicaIdentity = Pick<ReportedReplica, 'blockId' | 'generationStamp' | 'state'>;

/** Where one block pool keeps its files in one data directory. */
export class PoolLayout {
  readonly finalized: string;
  readonly open: string;
  /** Copies that are on their way in. Emptied at every start. */
  readonly incoming: string;
  readonly quarantinedFinalized: string;
  readonly quarantinedOpen: string;

  constructor(root: string) {
    this.finalized = `${root}/current/finalized`;
    this.open = `${root}/current/rbw`;
    this.incoming = `${root}/tmp`;
    this.quarantinedFinalized = `${root}/quarantine/finalized`;
    this.quarantinedOpen = `${root}/quarantine/rbw`;
  }

  home(replica: ReplicaIdentity): ReplicaPaths {
    if (replica.state !== 'FINALIZED') return pathsIn(this.open, replica);
    const level = (bits: number): number => Math.floor(replica.blockId / 2 ** bits) & 31;
    return pathsIn(`${this.finalized}/subdir${level(16)}/subdir${level(8)}`, replica);
  }

  quarantined(replica: ReplicaIdentity): ReplicaPaths {
    return pathsIn(replica.state === 'FINALIZED' ? this.quarantinedFinalized : this.quarantinedOpen, replica);
  }

  incomingCopy(serial: number): ReplicaPaths {
    const data = `${this.incoming}/copy_${serial}`;
    return { folder: this.incoming, data, meta: `${data}.meta` };
  }
}

function pathsIn(folder: string, replica: ReplicaIdentity): ReplicaPaths {
  return { folder, data: `${folder}/blk_${replica.blockId}`, meta: `${folder}/${blockName(replica)}.meta` };
}

/** A data file's name has no stamp. */
export function parseFileName(name: string): { blockId: number; stamp?: number } | undefined {
  const [, id, stamp] = /^blk_(\d+)(?:_(\d+)\.meta)?$/.exec(name) ?? [];
  return id === undefined ? undefined : { blockId: Number(id), stamp: stamp ? Number(stamp) : undefined };
}
