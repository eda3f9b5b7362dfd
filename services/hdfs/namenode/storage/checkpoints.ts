import { join } from 'node:path';
import { fileNotFound, ioError } from '../../../common/errors.ts';
import type { Logger } from '../../../common/logging.ts';
import { CHUNK_BYTES } from '../../protocol/checkpoint-protocol.ts';
import type { Namespace } from '../namespace/namespace.ts';
import type { EditLog } from './edit-log.ts';
import { imageName, segmentsAmong, type SegmentName } from './file-names.ts';
import { writeImage } from './image-writer.ts';
import { digestOf, type NameStorage } from './name-storage.ts';

const MAX_IMAGE_BYTES = 2 ** 31 - 1;

interface UploadedChunk {
  readonly txid: number;
  readonly digest: string;
  readonly size: number;
  readonly offset: number;
  readonly chunk: Buffer;
}

/** How the running NameNode gets a newer image: from the SecondaryNameNode, or by saving one itself. */
export class Checkpoints {
  private upload: { readonly digest: string; readonly bytes: Buffer } | undefined;
  private lastSave: Promise<unknown> = Promise.resolve();
  private savingCount = 0;

  constructor(
    private readonly namespace: Namespace,
    private readonly storage: NameStorage,
    private readonly editLog: EditLog,
    private readonly log: Logger,
    public imageTxid: number,
  ) {}

  get isSaving(): boolean {
    return this.savingCount > 0;
  }

  /** Those that the newest image does not cover, the open one last. */
  async newSegments(): Promise<SegmentName[]> {
    return segmentsAmong(await this.storage.names()).filter(({ firstTxid }) => firstTxid > this.imageTxid);
  }

  async editBytes(): Promise<number> {
    const { disk, folders } = this.storage;
    let total = this.editLog.openSegmentBytes;
    for (const { name, lastTxid } of await this.newSegments()) {
      if (lastTxid !== undefined) total += (await disk.stat(join(folders[0], name)))?.size ?? 0;
    }
    return total;
  }

  async readChunk(name: string, offset: number): Promise<Buffer> {
    const { disk, folders } = this.storage;
    const path = join(folders[0], name);
    if (!/^(fsimage_\d+(\.md5)?|edits_\d+-\d+)$/.test(name) || !(await disk.stat(path))) {
      throw fileNotFound(`The NameNode has no image or finished segment named ${name}`);
    }
    const file = await disk.open(path, 'read');
    try {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      return chunk.subarray(0, await file.read(chunk, offset));
    } finally {
      await file.close();
    }
  }

  async acceptChunk({ txid, digest, size, offset, chunk }: UploadedChunk): Promise<void> {
    if (size > MAX_IMAGE_BYTES)
      throw ioError(`An image can have at most ${MAX_IMAGE_BYTES} bytes, not ${size}`);
    if (offset === 0) this.upload = { digest, bytes: Buffer.alloc(size) };
    const bytes = this.upload?.digest === digest ? this.upload.bytes : undefined;
    if (!bytes) throw ioError(`The upload of ${imageName(txid)} was interrupted by another`);
    chunk.copy(bytes, offset);
    if (offset + chunk.length < size) return;
    this.upload = undefined;
    if ((await digestOf(bytes, this.storage.platform.clock)) !== digest) {
      throw ioError(`${imageName(txid)} was damaged on its way to the NameNode`);
    }
    await this.inTurn(async () => {
      if (!(await this.newSegments()).some(({ lastTxid }) => lastTxid === txid)) {
        throw ioError(`${imageName(txid)} is not needed: no segment behind the newest image ends there`);
      }
      await this.adopt(txid, bytes);
    });
  }

  /** The caller must keep the namespace from changing until this is done. */
  async save(): Promise<void> {
    this.savingCount++;
    await this.inTurn(async () => {
      const txid = (await this.editLog.roll()) - 1;
      await this.adopt(txid, await writeImage(this.namespace, txid, this.storage.platform.clock));
    }).finally(() => this.savingCount--);
  }

  /** Resolves once no image is being written. */
  async idle(): Promise<void> {
    await this.lastSave;
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.lastSave.then(work);
    this.lastSave = Promise.allSettled([done]);
    return done;
  }

  private async adopt(txid: number, bytes: Buffer): Promise<void> {
    await this.storage.saveImage(txid, bytes);
    this.imageTxid = txid;
    await this.storage.purge();
    this.log.info(`Checkpoint: ${imageName(txid)}, of ${bytes.length} bytes, is now the newest image`);
  }
}
