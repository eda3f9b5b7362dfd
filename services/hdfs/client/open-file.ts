import { ioError } from '../../common/errors.ts';
import { every, type Timer } from '../../common/platform/clock.ts';
import type { DatanodeInfo, ExtendedBlock, LocatedBlock } from '../protocol/blocks.ts';
import { notReplicatedYet } from '../protocol/errors.ts';
import type { Session } from './session.ts';

/** Well inside the shortest lease that a NameNode gives by default. */
const LEASE_RENEWAL_MS = 5000;

export interface FileIdentity {
  readonly path: string;
  readonly clientName: string;
  readonly fileId: number;
}

/** The NameNode's side of writing a file: its lease and its blocks. */
export class OpenFile {
  /** Nodes that failed this writer, by uuid. */
  private readonly excluded = new Map<string, DatanodeInfo>();
  private readonly renewals: Timer;
  private isRenewing = false;

  constructor(
    private readonly session: Session,
    readonly identity: FileIdentity,
  ) {
    this.renewals = every(session.clock, LEASE_RENEWAL_MS, () => void this.renew(), { background: true });
  }

  exclude(node: DatanodeInfo): void {
    this.excluded.set(node.id.datanodeUuid, node);
  }

  async addBlock(previous: ExtendedBlock | undefined): Promise<LocatedBlock> {
    const { namenode, nodeName } = this.session;
    const excluded = [...this.excluded.values()];
    try {
      return (await namenode.addBlock({ ...this.identity, previous, excluded, clientNodeName: nodeName }))
        .block;
    } catch (error) {
      if (excluded.length === 0 || !ioError.is(error)) throw error;
      // No other node is left, and those that failed earlier may be back.
      this.excluded.clear();
      return this.addBlock(previous);
    }
  }

  async abandonBlock(block: ExtendedBlock): Promise<void> {
    await this.session.namenode.abandonBlock({ ...this.identity, block });
  }

  /** A node to take the place of a failed one, if the cluster has one to spare. */
  async findSpareNode({ block, locations, storageIds }: LocatedBlock): Promise<LocatedBlock> {
    const response = await this.session.namenode.getAdditionalDatanode({
      ...this.identity,
      block,
      existing: locations,
      existingStorageIds: storageIds,
      excluded: [...this.excluded.values()],
      additionalCount: 1,
    });
    return response.block;
  }

  async newStamp(block: ExtendedBlock): Promise<number> {
    const response = await this.session.namenode.updateBlockForPipeline({ ...this.identity, block });
    return response.block.block.generationStamp;
  }

  async updatePipeline(
    oldBlock: ExtendedBlock,
    { block, locations, storageIds }: LocatedBlock,
  ): Promise<void> {
    const nodes = locations.map((node) => node.id);
    await this.session.namenode.updatePipeline({
      ...this.identity,
      oldBlock,
      newBlock: block,
      nodes,
      storageIds,
    });
  }

  /** Makes the list of blocks durable. */
  async persistBlocks(lastBlockLength: number): Promise<void> {
    await this.session.namenode.fsync({ ...this.identity, lastBlockLength });
  }

  async complete(last: ExtendedBlock | undefined): Promise<void> {
    const { namenode, connection } = this.session;
    await connection.persist(async () => {
      if ((await namenode.complete({ ...this.identity, last })).result) return;
      throw notReplicatedYet(`Cannot close ${this.identity.path}: no DataNode has reported its last block`);
    });
  }

  stopRenewing(): void {
    this.renewals.cancel();
  }

  /** A failure needs no handling here: a lost lease fails the writer's next call. */
  private async renew(): Promise<void> {
    if (this.isRenewing) return;
    this.isRenewing = true;
    await Promise.allSettled([this.session.namenode.renewLease(this.identity)]);
    this.isRenewing = false;
  }
}
