import { join } from 'node:path';
import { ioError, messageOf } from '../../../common/errors.ts';
import type { DiskFile } from '../../../common/platform/disk.ts';
import type { Edit } from '../namespace/edits.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { openSegmentName, SEEN_TXID_FILE, segmentName } from './file-names.ts';
import type { NameStorage } from './name-storage.ts';
import { encodeBatch } from './segment.ts';

/** The file grows in steps, because a sync that leaves its size alone is much quicker. */
const PADDING_BYTES = 2 ** 16;
const MAX_SEGMENT_BYTES = 2 ** 26;
const EDITS_REMEMBERED = 100;

interface Batch {
  readonly firstTxid: number;
  readonly edits: Edit[];
}

interface OpenSegment {
  readonly firstTxid: number;
  readonly files: DiskFile[];
  lastTxid: number;
  length: number;
  paddedLength: number;
}

/**
 * Applies edits and makes them durable. All that arrive during one sync share the next, and edits made without an
 * `await` between them share a batch, which survives a crash whole or not at all.
 */
export class EditLog {
  private gathering: Batch | undefined;
  private segment: OpenSegment | undefined;
  /** The end of the queue of disk work. After a failure it stays rejected. */
  private queue: Promise<void> = Promise.resolve();
  private queuedCount = 0;
  private isClosed = false;
  private isRollDue = false;
  /** A ring, indexed by transaction id. */
  private readonly remembered = new Array<Edit | undefined>(EDITS_REMEMBERED);

  constructor(
    private readonly namespace: Namespace,
    private readonly storage: NameStorage,
    private readonly halt: (cause: Error) => void,
  ) {}

  get openSegmentBytes(): number {
    return this.segment?.length ?? 0;
  }

  commit(edit: Edit): void {
    if (this.isClosed) throw ioError('The NameNode is stopping');
    const firstTxid = this.namespace.last.txid + 1;
    this.namespace.apply(edit);
    this.remembered[firstTxid % EDITS_REMEMBERED] = edit;
    if (this.gathering) {
      this.gathering.edits.push(edit);
      return;
    }
    const batch = (this.gathering = { firstTxid, edits: [edit] });
    this.enqueue(() => this.write(batch));
  }

  /** The last few edits of this run, newest first. */
  latest(): [txid: number, edit: Edit][] {
    const txids = Array.from(this.remembered, (_, age) => this.namespace.last.txid - age);
    return txids.flatMap((txid) => {
      const edit = this.remembered[txid % EDITS_REMEMBERED];
      return edit ? [[txid, edit] as [number, Edit]] : [];
    });
  }

  /** Settles once every edit so far is on disk. Undefined if they already are. */
  synced(): Promise<void> | undefined {
    return this.queuedCount > 0 ? this.queue : undefined;
  }

  /** Finishes the open segment, if any, and starts the next. Resolves to the new segment's first transaction. */
  async roll(): Promise<number> {
    const firstTxid = this.namespace.last.txid + 1;
    this.gathering = undefined;
    this.enqueue(async () => {
      await this.finishSegment();
      await this.startSegment(firstTxid);
    });
    this.commit({ op: 'OP_START_LOG_SEGMENT' });
    this.enqueue(() => this.storage.write(SEEN_TXID_FILE, `${firstTxid}\n`));
    await this.queue;
    return firstTxid;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.enqueue(() => this.finishSegment());
    await this.queue.catch(() => Promise.allSettled(this.segment?.files.map((file) => file.close()) ?? []));
  }

  private enqueue(work: () => Promise<void>): void {
    this.queuedCount++;
    this.queue = this.queue.then(async () => {
      await work().catch((cause: unknown) => this.fail(cause));
      this.queuedCount--;
    });
    // `fail` has reported it, and each waiting call gets it from `synced`.
    this.queue.catch(() => undefined);
  }

  /** Memory is now ahead of the disk, and a sync that failed once cannot be trusted again. */
  private fail(cause: unknown): never {
    const error = ioError(`Cannot write the edit log: ${messageOf(cause)}`, { cause });
    this.halt(error);
    throw error;
  }

  private async write(batch: Batch): Promise<void> {
    // Calls that have already arrived get the chance to join.
    await this.storage.platform.clock.breathe();
    if (this.gathering === batch) this.gathering = undefined;
    const { segment } = this;
    if (!segment) throw new Error('no segment is open');
    const buffers = encodeBatch(batch.firstTxid, batch.edits);
    const position = segment.length;
    segment.length += buffers[0].length + buffers[1].length;
    segment.lastTxid += batch.edits.length;
    if (segment.length > segment.paddedLength) {
      buffers.push(Buffer.alloc(PADDING_BYTES));
      segment.paddedLength = segment.length + PADDING_BYTES;
    }
    await Promise.all(segment.files.map((file) => file.write(buffers, position).then(() => file.sync())));
    if (segment.length > MAX_SEGMENT_BYTES && !this.isRollDue && !this.isClosed) {
      this.isRollDue = true;
      this.roll().catch(() => undefined);
    }
  }

  private async startSegment(firstTxid: number): Promise<void> {
    const { disk, folders } = this.storage;
    const segment: OpenSegment = {
      firstTxid,
      files: [],
      lastTxid: firstTxid - 1,
      length: 0,
      paddedLength: 0,
    };
    this.segment = segment;
    this.isRollDue = false;
    for (const folder of folders) {
      segment.files.push(await disk.open(join(folder, openSegmentName(firstTxid)), 'create'));
      await disk.syncDirectory(folder);
    }
  }

  private async finishSegment(): Promise<void> {
    if (!this.segment) return;
    const { disk, folders } = this.storage;
    const { firstTxid, lastTxid, length, files } = this.segment;
    for (const [i, folder] of folders.entries()) {
      await files[i].truncate(length);
      await files[i].close();
      await disk.rename(
        join(folder, openSegmentName(firstTxid)),
        join(folder, segmentName(firstTxid, lastTxid)),
      );
    }
    this.segment = undefined;
  }
}
