import { Writable } from 'node:stream';
import { ioError, toError } from '../../common/errors.ts';
import type { FileWriter } from '../../common/fs/file-system.ts';
import type { ExtendedBlock, LocatedBlock } from '../protocol/blocks.ts';
import { PACKET_BYTES } from '../transfer/buffer-pool.ts';
import type { Checksums } from '../transfer/checksums.ts';
import { syncOnClose } from '../transfer/settings.ts';
import { BlockPlacement, type WriterParts } from './block-placement.ts';
import { BlockWriter } from './block-writer.ts';
import type { OpenFile } from './open-file.ts';
import type { Session } from './session.ts';

type Done = (error?: Error | null) => void;

/** Written like data, so that a flush waits its turn behind the writes that the stream has queued. */
const FLUSH = Buffer.allocUnsafeSlow(0);
const SYNC = Buffer.allocUnsafeSlow(0);

/** Cuts a stream into packets and blocks. */
export class HdfsFileWriter extends Writable implements FileWriter {
  private readonly parts: WriterParts;
  private readonly syncsOnClose: boolean;
  private block: BlockWriter | undefined;
  private previous: ExtendedBlock | undefined;
  /** The last block of a file that is appended to, while it has room. */
  private reopened: LocatedBlock | undefined;
  /** Where in its block the packet that is being filled begins. */
  private packetOffset: number;
  private buffer: Buffer | undefined;
  private filled = 0;
  private isBlockListDurable = false;

  constructor(
    session: Session,
    file: OpenFile,
    checksums: Checksums,
    private readonly blockSize: number,
    { previous, reopened }: { previous?: ExtendedBlock; reopened?: LocatedBlock } = {},
  ) {
    super({ highWaterMark: PACKET_BYTES });
    this.parts = { session, file, checksums };
    this.syncsOnClose = session.context.conf.get(syncOnClose);
    this.packetOffset = reopened?.block.numBytes ?? 0;
    this.previous = previous;
    this.reopened = reopened;
  }

  get fileId(): number {
    return this.parts.file.identity.fileId;
  }

  hflush(): Promise<void> {
    return this.enqueueMark(FLUSH);
  }

  hsync(): Promise<void> {
    return this.enqueueMark(SYNC);
  }

  override _write(chunk: Buffer, _encoding: string, done: Done): void {
    if (chunk === FLUSH || chunk === SYNC) return settle(this.flush(chunk === SYNC), done);
    if (this.filled + chunk.length >= this.packetCapacity)
      return settle(this.writeAcrossPackets(chunk), done);
    this.fill(chunk);
    done();
  }

  override _final(done: Done): void {
    settle(this.closeFile(), done);
  }

  override _destroy(error: Error | null, done: Done): void {
    this.parts.file.stopRenewing();
    this.block?.abort(error ?? this.abandoned());
    done(error);
  }

  /** A packet that begins inside a chunk must end with that chunk. */
  private get packetCapacity(): number {
    const { checksums } = this.parts;
    const intoChunk = this.packetOffset % checksums.bytesPerChecksum;
    const size = intoChunk > 0 ? checksums.bytesPerChecksum - intoChunk : checksums.wholeChunks(PACKET_BYTES);
    return Math.min(size, this.blockSize - this.packetOffset);
  }

  private enqueueMark(mark: Buffer): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.writableEnded) reject(ioError(`${this.parts.file.identity.path} is already closed`));
      else this.write(mark, (error) => (error ? reject(this.errored ?? error) : resolve()));
    });
  }

  private fill(bytes: Buffer): void {
    this.buffer ??= this.parts.session.buffers.take(this.packetCapacity);
    this.buffer.set(bytes, this.filled);
    this.filled += bytes.length;
  }

  private async writeAcrossPackets(chunk: Buffer): Promise<void> {
    for (let at = 0; at < chunk.length;) {
      const part = chunk.subarray(at, at + this.packetCapacity - this.filled);
      this.fill(part);
      at += part.length;
      if (this.filled === this.packetCapacity) await this.sendPacket(false);
    }
  }

  private async sendPacket(sync: boolean): Promise<void> {
    const { buffer, filled } = this;
    if (!buffer || filled === 0) return sync ? this.block?.sendSync() : undefined;
    const block = this.block ?? (await this.openBlock());
    this.buffer = undefined;
    this.filled = 0;
    this.packetOffset += filled;
    await block.send(buffer, filled, sync);
    if (this.packetOffset === this.blockSize) await this.finishBlock();
  }

  private async openBlock(): Promise<BlockWriter> {
    const { parts, reopened } = this;
    if (this.destroyed) throw this.abandoned();
    const [placement, pipeline] = await (reopened
      ? BlockPlacement.append(parts, reopened)
      : BlockPlacement.create(parts, this.previous));
    this.reopened = undefined;
    this.isBlockListDurable = false;
    this.block = new BlockWriter(parts, placement, pipeline);
    if (this.destroyed) this.block.abort(this.abandoned());
    return this.block;
  }

  private async finishBlock(): Promise<void> {
    if (!this.block) return;
    this.previous = await this.block.finish(this.syncsOnClose);
    this.block = undefined;
    this.packetOffset = 0;
  }

  private async flush(sync: boolean): Promise<void> {
    await this.sendPacket(sync);
    await this.block?.drain();
    if (this.isBlockListDurable) return;
    await this.parts.file.persistBlocks(this.block ? this.packetOffset : (this.previous?.numBytes ?? -1));
    this.isBlockListDurable = true;
  }

  private async closeFile(): Promise<void> {
    await this.sendPacket(false);
    // A stock NameNode forgets where a reopened block is until its DataNodes finalize it again.
    if (this.reopened) await this.openBlock();
    await this.finishBlock();
    if (!this.destroyed) await this.parts.file.complete(this.previous);
  }

  private abandoned(): Error {
    return ioError(`The write of ${this.parts.file.identity.path} was abandoned`);
  }
}

function settle(work: Promise<void>, done: Done): void {
  work.then(
    () => done(),
    (error) => done(toError(error)),
  );
}
