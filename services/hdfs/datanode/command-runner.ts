import { messageOf } from '../../common/errors.ts';
import { blockName, displayName, type ExtendedBlock } from '../protocol/blocks.ts';
import type { Commands, RemoveCommand } from '../protocol/datanode-protocol.ts';
import { recoverBlock } from './block-recovery.ts';
import { copyReplica } from './copy-replica.ts';
import type { NodeParts } from './node-parts.ts';
import type { NameNodeCalls } from './reporter.ts';
import type { BlockPool } from './storage/block-pool.ts';

/** Carries out a NameNode's commands in the background. One that fails is ordered again by the NameNode. */
export class CommandRunner {
  private readonly running = new Set<Promise<void>>();

  constructor(
    private readonly node: NodeParts,
    private readonly namenode: NameNodeCalls,
  ) {}

  run(pool: BlockPool, commands: Commands): void {
    const { node } = this;
    // Each removal takes its block's turn at once, so that it cannot hit a replica that arrives later.
    const remove = (command: RemoveCommand, quarantine: boolean): void =>
      this.start('remove', command, pool.remove(command, { quarantine }));
    for (const command of commands.delete) remove(command, false);
    for (const command of commands.quarantine) remove(command, true);
    if (commands.quarantine.length > 0) {
      node.log.warn(
        `Putting ${commands.quarantine.length} replicas that the NameNode does not know into quarantine`,
      );
    }
    for (const { block, targets } of commands.replicate) {
      node.log.info(`Copying ${blockName(block)} to ${targets.map(displayName).join(', ')}`);
      this.start('copy', block, copyReplica(node, block, targets));
    }
    for (const command of commands.recover) {
      const recovery = recoverBlock(node, command).then(async (outcome) => {
        await this.namenode.commitBlockSynchronization(outcome);
        node.log.info(`Recovered ${blockName(command.block)} at ${outcome.length} bytes`);
      });
      this.start('recover', command.block, recovery);
    }
  }

  async settled(): Promise<void> {
    await Promise.all(this.running);
  }

  private start(
    verb: string,
    block: Pick<ExtendedBlock, 'blockId' | 'generationStamp'>,
    work: Promise<void>,
  ): void {
    const tracked = work
      .catch((error) => this.node.log.warn(`Cannot ${verb} ${blockName(block)}: ${messageOf(error)}`))
      .finally(() => this.running.delete(tracked));
    this.running.add(tracked);
  }
}
