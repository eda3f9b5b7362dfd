import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { DataOutput } from '../../common/writables/index.ts';
import type { RecordCursor, RecordTypes, RecordWriter } from '../api/output-format.ts';
import type { Attempt } from './attempt.ts';
import { copyRecord, RecordReader, writeRecord } from './sort/records.ts';

const BATCH_BYTES = 512 * 1024;
const MAX_BUFFERED_BYTES = 4 * 2 ** 20;

/**
 * Joins a synchronous `write` to an output format that waits. Records gather here until the task can
 * wait; those of one call that writes very many wait on the local disk.
 */
export class OutputSink {
  private buffer = new DataOutput();
  private spare = new DataOutput();
  private readonly spooled: string[] = [];
  writer: RecordWriter | undefined;

  constructor(
    private readonly attempt: Attempt,
    readonly types: RecordTypes<unknown, unknown>,
    private readonly openWriter: () => Promise<RecordWriter> | RecordWriter,
    private readonly onBatch: () => void,
  ) {}

  write(key: unknown, value: unknown): void {
    writeRecord(this.buffer, this.types, key, value);
    if (this.buffer.length >= BATCH_BYTES) this.overflow();
  }

  copy(record: RecordCursor): void {
    copyRecord(this.buffer, record);
    if (this.buffer.length >= BATCH_BYTES) this.overflow();
  }

  /** Records may be written meanwhile, but two flushes must not overlap. */
  async flush(): Promise<void> {
    const writer = (this.writer ??= await this.openWriter());
    for (let path = this.spooled.shift(); path; path = this.spooled.shift()) {
      await writer.write(new RecordReader(readFileSync(path)));
      rmSync(path);
      this.attempt.reporter.beat();
    }
    const batch = this.buffer;
    if (batch.length === 0) return;
    [this.buffer, this.spare] = [this.spare, batch];
    await writer.write(new RecordReader(batch.written()));
    batch.length = 0;
  }

  private overflow(): void {
    this.onBatch();
    if (this.buffer.length < MAX_BUFFERED_BYTES) return;
    const path = this.attempt.newScratchPath();
    appendFileSync(path, this.buffer.written());
    this.spooled.push(path);
    this.attempt.spilled(0, this.buffer.length);
    this.buffer.length = 0;
  }
}
