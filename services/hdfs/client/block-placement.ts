import { ioError } from '../../common/errors.ts';
import { blockName, displayName, type ExtendedBlock, type LocatedBlock } from '../protocol/blocks.ts';
import type { WriteStage } from '../protocol/data-transfer.ts';
import type { Checksums } from '../transfer/checksums.ts';
import { Pipeline, PipelineFailure, requestCopy } from '../transfer/pipeline.ts';
import type { OpenFile } from './open-file.ts';
import type { Session } from './session.ts';

const MAX_NEW_BLOCK_ATTEMPTS = 5;

export interface WriterParts {
  readonly session: Session;
  readonly file: OpenFile;
  readonly checksums: Checksums;
}

/** Where a block is being written: builds its pipeline, and rebuilds it around a failed node. */
export class BlockPlacement {
  private constructor(
    private readonly parts: WriterParts,
    private located: LocatedBlock,
  ) {}

  /** A block whose pipeline cannot be set up is given back, and another is asked for without that node. */
  static async create(parts: WriterParts, previous?: ExtendedBlock): Promise<[BlockPlacement, Pipeline]> {
    for (let attempt = 1; ; attempt++) {
      const placement = new BlockPlacement(parts, await parts.file.addBlock(previous));
      try {
        return [placement, await placement.connect('CREATE', 0, 0)];
      } catch (error) {
        const failure = placement.drop(error);
        await parts.file.abandonBlock(placement.block);
        if (attempt === MAX_NEW_BLOCK_ATTEMPTS) throw failure;
      }
    }
  }

  static async append(parts: WriterParts, last: LocatedBlock): Promise<[BlockPlacement, Pipeline]> {
    const placement = new BlockPlacement(parts, last);
    if (last.locations.length === 0) {
      throw ioError(`Cannot append to ${parts.file.identity.path}: no live DataNode holds its last block`);
    }
    const sent = last.block.numBytes;
    return [placement, await placement.reconnect('APPEND', 'APPEND_RECOVERY', sent)];
  }

  /** Its length is what every node has acknowledged. */
  get block(): ExtendedBlock {
    return this.located.block;
  }

  acknowledged(numBytes: number): void {
    if (numBytes > this.block.numBytes)
      this.located = { ...this.located, block: { ...this.block, numBytes } };
  }

  /** Goes on under a new stamp, which makes the failed node's replica stale. */
  async recover(failure: unknown, stage: WriteStage, sentBytes: number): Promise<Pipeline> {
    this.dropUnlessLast(failure);
    if (stage !== 'CLOSE_RECOVERY') await this.addSpareNode();
    return this.reconnect(stage, stage, sentBytes);
  }

  private async reconnect(
    firstStage: WriteStage,
    laterStage: WriteStage,
    sentBytes: number,
  ): Promise<Pipeline> {
    const { file } = this.parts;
    for (let stage = firstStage; ; stage = laterStage) {
      const oldBlock = this.block;
      const generationStamp = await file.newStamp(oldBlock);
      let pipeline: Pipeline | undefined;
      try {
        pipeline = await this.connect(stage, generationStamp, sentBytes);
        this.located = { ...this.located, block: { ...oldBlock, generationStamp } };
        await file.updatePipeline(oldBlock, this.located);
        return pipeline;
      } catch (error) {
        pipeline?.abort();
        this.dropUnlessLast(error);
      }
    }
  }

  private connect(stage: WriteStage, newStamp: number, maxBytes: number): Promise<Pipeline> {
    const { session, file, checksums } = this.parts;
    const { block, locations: nodes } = this.located;
    const { clientName } = file.identity;
    const plan = { block, clientName, nodes, stage, checksums, newStamp, minBytes: block.numBytes, maxBytes };
    return Pipeline.open(session.dialer, session.addressOf(nodes[0]), plan, session.timeoutMs);
  }

  /** Best effort: without a spare node the write goes on with fewer copies, which the NameNode makes up later. */
  private async addSpareNode(): Promise<void> {
    const { session, file } = this.parts;
    const { block, locations } = this.located;
    const known = new Set(locations.map((node) => node.id.datanodeUuid));
    const enlarge = async (): Promise<void> => {
      const enlarged = await file.findSpareNode(this.located);
      const target = enlarged.locations.find((node) => !known.has(node.id.datanodeUuid));
      if (!target) return;
      const copy = { block, clientName: file.identity.clientName, target };
      await requestCopy(session.dialer, session.addressOf(locations[0]), copy, session.timeoutMs);
      this.located = { ...enlarged, block };
    };
    await Promise.allSettled([enlarge()]);
  }

  private dropUnlessLast(error: unknown): void {
    const failure = this.drop(error);
    if (this.located.locations.length === 0) throw failure;
  }

  /** Takes the blamed node out, and gives the error to raise if the write cannot go on. */
  private drop(cause: unknown): Error {
    if (!(cause instanceof PipelineFailure)) throw cause;
    const { file } = this.parts;
    const { locations, storageIds } = this.located;
    const node = locations[cause.nodeIndex];
    file.exclude(node);
    this.located = {
      ...this.located,
      locations: locations.toSpliced(cause.nodeIndex, 1),
      storageIds: storageIds.toSpliced(cause.nodeIndex, 1),
    };
    return ioError(
      `Cannot write ${blockName(this.block)} of ${file.identity.path}: no DataNode is left to try. ` +
        `The last was ${displayName(node.id)}: ${cause.message}`,
      { cause },
    );
  }
}
