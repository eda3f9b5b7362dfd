import { ioError } from '../../common/errors.ts';
import type { BlockSynchronization } from '../protocol/datanode-protocol.ts';
import type { Basis } from './basis.ts';
import type { DataNodes } from './blocks/data-nodes.ts';
import type { OpenBlocks } from './blocks/open-blocks.ts';
import { RECOVERY_HOLDER, type OpenFile } from './namespace/open-files.ts';
import { NONE } from './namespace/slots.ts';

/** Keeps each open file to one writer, and closes the files of writers that have gone. */
export class Leases {
  /** A holder that is missing here, as all are after a restart, counts as just renewed. */
  private renewedAt = new Map<string, number>();

  constructor(
    private readonly basis: Basis,
    private readonly nodes: DataNodes,
    private readonly openBlocks: OpenBlocks,
  ) {}

  renew(holder: string): void {
    this.renewedAt.set(holder, this.basis.clock.now());
  }

  /** Past the soft limit, another writer may have the file recovered. */
  isLapsed(holder: string): boolean {
    return this.ageOf(holder) > this.basis.timings.leaseSoft;
  }

  expire(): void {
    const { tree, timings, log, clock } = this.basis;
    const stillHolding = new Map<string, number>();
    for (const file of tree.openFiles.all()) {
      const { holder } = file;
      stillHolding.set(holder, this.renewedAt.get(holder) ?? clock.now());
      if (holder === RECOVERY_HOLDER) {
        this.recover(file);
      } else if (this.ageOf(holder) > timings.leaseHard) {
        log.info(`The lease of ${holder} on ${tree.pathOf(file.inode)} has expired`);
        this.recover(file);
      }
    }
    this.renewedAt = stillHolding;
  }

  /** Takes the file from its writer. True if it is now closed; otherwise its DataNodes must first agree. */
  recover(file: OpenFile): boolean {
    if (file.lastBlock === 'complete') {
      this.closeRecovered(file);
      return true;
    }
    if (file.holder !== RECOVERY_HOLDER) {
      const path = this.basis.tree.pathOf(file.inode);
      this.basis.commit({ op: 'OP_REASSIGN_LEASE', path, clientName: RECOVERY_HOLDER });
    }
    this.openBlocks.orderRecovery(file);
    return false;
  }

  finishRecovery({ blockId, recoveryId, length, datanodeUuids }: BlockSynchronization): void {
    const { tree } = this.basis;
    const block = tree.blocks.find(blockId);
    if (block === NONE) throw ioError(`Block blk_${blockId} is not part of any file`);
    const file = tree.writerOf(block);
    if (!file && tree.blocks.stamp[block] === recoveryId) return;
    if (!file) throw ioError(`Block ${tree.blocks.name(block)} is not under recovery`);
    this.openBlocks.acceptRecovery(file, recoveryId, length, this.nodes.liveAmong(datanodeUuids));
    this.closeRecovered(file);
  }

  private closeRecovered({ inode }: OpenFile): void {
    const { tree, commit, clock, log } = this.basis;
    const path = tree.pathOf(inode);
    commit({ op: 'OP_CLOSE', path, timestamp: clock.wallTime() });
    log.info(`Recovered ${path}, and closed it at ${tree.lengthOf(inode)} bytes`);
  }

  private ageOf(holder: string): number {
    const now = this.basis.clock.now();
    return now - (this.renewedAt.get(holder) ?? now);
  }
}
