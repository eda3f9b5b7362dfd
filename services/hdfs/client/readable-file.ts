import { formatAddress } from '../../common/address.ts';
import { checksumMismatch, errorKind, messageOf } from '../../common/errors.ts';
import { sleep } from '../../common/platform/clock.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import { blockName, displayName, type DatanodeInfo, type LocatedBlock } from '../protocol/blocks.ts';
import { clientDatanodeProtocol } from '../protocol/datanode-services.ts';
import { blockMissing, replicaNotFound } from '../protocol/errors.ts';
import { locateBlocks } from './locate-blocks.ts';
import type { Session } from './session.ts';
import { readRetries } from './settings.ts';

const FIRST_RETRY_PAUSE_MS = 300;

const blockGone = errorKind('tusker.hdfs.BlockGoneException');

/** The blocks that a file had when it was opened, and the choice among their replicas. */
export class ReadableFile {
  /** Nodes that have failed this reader, and are tried last. */
  private readonly suspects = new Set<string>();

  private constructor(
    private readonly session: Session,
    private readonly path: string,
    public blocks: readonly LocatedBlock[],
  ) {}

  /** Finds the blocks that touch a range. An open block gets the length that its DataNodes show to readers. */
  static async open(session: Session, path: string, offset = 0, length = Infinity): Promise<ReadableFile> {
    const { blocks, lastBlock, isLastBlockComplete } = await locateBlocks(
      session.namenode,
      path,
      offset,
      length,
    );
    const file = new ReadableFile(session, path, blocks);
    if (lastBlock && !isLastBlockComplete && lastBlock.offset < offset + length) {
      const numBytes = await file.visibleLength(lastBlock).catch((error: unknown) => {
        if (!blockGone.is(error)) throw error;
      });
      // A writer gives up a block whose pipeline it cannot set up, and nothing has been read yet.
      if (numBytes === undefined) return ReadableFile.open(session, path, offset, length);
      const block = { ...lastBlock.block, numBytes };
      const complete = blocks.filter((each) => each.block.blockId !== block.blockId);
      file.blocks = [...complete, { ...lastBlock, block }];
    }
    return file;
  }

  /** Starts on each of a block's replicas in turn; the caller throws back in what went wrong with one. */
  replicasOf(located: LocatedBlock): ReplicaChooser {
    return new ReplicaChooser(this.session, this.path, located, this.suspects);
  }

  async withAnyReplica<T>(
    located: LocatedBlock,
    action: (node: DatanodeInfo, current: LocatedBlock) => Promise<T>,
  ): Promise<T> {
    for (const replicas = this.replicasOf(located); ;) {
      const node = await replicas.next();
      try {
        return await action(node, replicas.located);
      } catch (error) {
        await replicas.failed(node, error);
      }
    }
  }

  private async visibleLength(located: LocatedBlock): Promise<number> {
    const { context, timeoutMs } = this.session;
    const withoutReplica = new Set<string>();
    return this.withAnyReplica(located, async (node, { block, locations }) => {
      const address = this.session.addressOf(node, node.id.ipcPort);
      const rpc = new RpcClient({ ...context, address, peerName: 'the DataNode' });
      try {
        const proxy = rpc.proxy(clientDatanodeProtocol);
        return (await proxy.getReplicaVisibleLength({ block }, { timeoutMs })).length;
      } catch (error) {
        if (replicaNotFound.is(error)) withoutReplica.add(node.id.datanodeUuid);
        // The writer has been given the block, and has not begun it yet.
        if (block.numBytes === 0 && locations.every(({ id }) => withoutReplica.has(id.datanodeUuid)))
          return 0;
        throw error;
      } finally {
        rpc.close();
      }
    });
  }
}

/** Offers a block's replicas, the local one first, then asks the NameNode for more, and at last gives up. */
class ReplicaChooser {
  private readonly failures = new Map<string, string>();
  private readonly tried = new Set<string>();
  private readonly damaged = new Set<string>();
  private retries = 0;

  constructor(
    private readonly session: Session,
    private readonly path: string,
    public located: LocatedBlock,
    private readonly suspects: Set<string>,
  ) {}

  async next(signal?: AbortSignal): Promise<DatanodeInfo> {
    const rank = ({ id }: DatanodeInfo): number =>
      this.suspects.has(id.datanodeUuid) ? 2 : id.nodeName === this.session.nodeName ? 0 : 1;
    for (;;) {
      const [node] = this.located.locations
        .filter(({ id }) => !this.tried.has(id.datanodeUuid) && !this.damaged.has(id.datanodeUuid))
        .sort((a, b) => rank(a) - rank(b));
      if (node) return node;
      await this.refresh(signal);
    }
  }

  async failed(node: DatanodeInfo, error: unknown): Promise<void> {
    const { id } = node;
    this.tried.add(id.datanodeUuid);
    this.suspects.add(id.datanodeUuid);
    this.failures.set(
      `${displayName(id)} (${formatAddress(this.session.addressOf(node))})`,
      messageOf(error),
    );
    if (!checksumMismatch.is(error)) return;
    this.damaged.add(id.datanodeUuid);
    const report = { ...this.located, locations: [node], storageIds: [], storageTypes: [] };
    // The read does not depend on the report: the scanner finds the damage too.
    await Promise.allSettled([this.session.namenode.reportBadBlocks({ blocks: [report] })]);
  }

  /** A replica that gave data before it failed shows that the block can still be had. */
  progressed(): void {
    this.retries = 0;
  }

  private async refresh(signal?: AbortSignal): Promise<void> {
    const { session, path, located } = this;
    const isHopeless = this.retries > 0 && this.damaged.size > 0 && this.tried.size === 0;
    if (isHopeless || this.retries > session.context.conf.get(readRetries)) throw this.failure();
    if (this.retries > 0) await sleep(session.clock, FIRST_RETRY_PAUSE_MS * 3 ** (this.retries - 1), signal);
    this.retries++;
    const { blocks, lastBlock } = await locateBlocks(session.namenode, path, located.offset, 1);
    const fresh = [...blocks, lastBlock].find((each) => each?.block.blockId === located.block.blockId);
    if (!fresh) throw blockGone(`${path} was replaced or truncated while it was being read`);
    this.located = { ...fresh, block: { ...fresh.block, numBytes: located.block.numBytes } };
    this.tried.clear();
  }

  private failure(): Error {
    const { block } = this.located;
    const reasons = [...this.failures].map(([node, reason]) => `${node}: ${reason}`).join('; ');
    const kind = this.damaged.size > 0 ? checksumMismatch : blockMissing;
    return kind(
      `Could not obtain block: ${block.poolId}:${blockName(block)} file=${this.path}. ` +
        (reasons || 'No live DataNode holds it.'),
    );
  }
}
