import { appendFileSync } from 'node:fs';
import { formatAddress } from '../../common/address.ts';
import type { Compression } from '../../common/codecs/index.ts';
import { durationSetting } from '../../common/config/setting.ts';
import { ioError, messageOf } from '../../common/errors.ts';
import { Wakeup } from '../../common/wakeup.ts';
import { jobId } from '../api/settings.ts';
import { fetchSegments, type FetchedSegment } from '../shuffle/fetch.ts';
import type { Attempt } from './attempt.ts';
import { mapOutputCompression, rangeSetting, sortBytes } from './settings.ts';
import type { Run } from './sort/merge.ts';
import type { MapCompletion } from './umbilical.ts';

const parallelCopies = rangeSetting('mapreduce.reduce.shuffle.parallelcopies', 5, 1, 1000);
const readTimeout = durationSetting('mapreduce.reduce.shuffle.read.timeout', 30_000, 'ms');

const MAPS_PER_REQUEST = 20;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 5000;
const WRITE_BYTES = 1024 * 1024;

/** A fault of this node's disk, which must not be blamed on a map. */
class LocalFailure extends Error {}

interface Wanted extends MapCompletion {
  failures: number;
  /** Set while it is being fetched, or waits to be tried again. Aborting gives that up. */
  busy?: AbortController;
}

/** Fetches this reduce's part of every map's output, as the maps finish. The runs are in the maps' order. */
export async function shuffle(attempt: Attempt): Promise<Run[]> {
  return new Shuffle(attempt, await mapOutputCompression(attempt.context.conf)).run();
}

class Shuffle {
  private readonly runs: Run[] = [];
  private fetched = 0;
  private freeMemory: number;
  /** By map. */
  private readonly wanted = new Map<number, Wanted>();
  private readonly changed: Wakeup;
  private readonly ended = new AbortController();

  constructor(
    private readonly attempt: Attempt,
    private readonly compression: Compression | undefined,
  ) {
    const { conf, fileSystems } = attempt.context;
    this.freeMemory = sortBytes(conf);
    this.changed = new Wakeup(fileSystems.context.platform.clock);
  }

  private get isOver(): boolean {
    return this.fetched === this.attempt.spec.maps || this.ended.signal.aborted;
  }

  async run(): Promise<Run[]> {
    const { conf, signal } = this.attempt.context;
    const fail = (error: unknown): void => this.ended.abort(error);
    const onKill = (): void => fail(signal.reason);
    signal.addEventListener('abort', onKill);
    this.followCompletions().catch(fail);
    for (let copier = conf.get(parallelCopies); copier > 0; copier--) this.copy().catch(fail);
    await this.changed.until(() => this.isOver, { signal: this.ended.signal });

    signal.removeEventListener('abort', onKill);
    for (const { busy } of this.wanted.values()) busy?.abort();
    this.ended.signal.throwIfAborted();
    this.ended.abort();
    return this.runs;
  }

  private async followCompletions(): Promise<void> {
    for (let seen = 0; !this.isOver;) {
      const events = await this.attempt.umbilical.mapCompletions(seen, this.ended.signal);
      seen += events.length;
      for (const event of events) {
        if (event.map in this.runs) continue;
        this.wanted.get(event.map)?.busy?.abort();
        this.wanted.set(event.map, { ...event, failures: 0 });
      }
      this.changed.notify();
      // Waiting for a slow map is no hang.
      this.attempt.reporter.beat();
    }
  }

  private async copy(): Promise<void> {
    while (!this.isOver) {
      const batch = this.nextBatch();
      if (batch.length > 0) await this.fetch(batch);
      else await this.changed.until(() => this.nextBatch().length > 0, { signal: this.ended.signal });
    }
  }

  /** Outputs on one server. One that has failed goes alone, so that a failure is laid to the right map. */
  private nextBatch(): Wanted[] {
    const batch: Wanted[] = [];
    for (const output of this.wanted.values()) {
      if (output.busy) continue;
      if (batch.length === 0 && output.failures > 0) return [output];
      const isNeighbour = formatAddress(output.shuffle) === formatAddress((batch[0] ?? output).shuffle);
      if (isNeighbour && output.failures === 0 && batch.push(output) === MAPS_PER_REQUEST) break;
    }
    return batch;
  }

  private async fetch(batch: Wanted[]): Promise<void> {
    const { context, spec, shuffleKey } = this.attempt;
    const busy = new AbortController();
    for (const output of batch) output.busy = busy;
    let done = 0;
    try {
      const segments = fetchSegments({
        server: batch[0].shuffle,
        jobId: context.conf.get(jobId),
        key: shuffleKey,
        reduce: spec.partition,
        attemptIds: batch.map(({ attemptId }) => attemptId),
        timeoutMs: context.conf.get(readTimeout),
        signal: busy.signal,
      });
      for await (const segment of segments) {
        this.accept(batch[done].map, await this.store(segment), segment.storedLength);
        done++;
      }
    } catch (error) {
      if (error instanceof LocalFailure) throw error.cause;
      for (const output of batch.slice(done)) {
        if (!busy.signal.aborted) output.failures++;
        if (batch.length > 1 || busy.signal.aborted) this.release(output);
        else await this.reportFailure(output, error);
      }
    }
  }

  private async reportFailure(output: Wanted, error: unknown): Promise<void> {
    this.attempt.taskCounter('FAILED_SHUFFLE').increment();
    await this.attempt.umbilical.reportFetchFailure(output.attemptId, messageOf(error));
    const timeoutMs = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (output.failures - 1));
    void this.changed
      .until(() => false, { timeoutMs, signal: this.ended.signal })
      .then(() => this.release(output));
  }

  private release(output: Wanted): void {
    output.busy = undefined;
    this.changed.notify();
  }

  private accept(map: number, run: Run, storedLength: number): void {
    if (map in this.runs) return;
    const { attempt } = this;
    this.runs[map] = run;
    this.wanted.delete(map);
    attempt.taskCounter('SHUFFLED_MAPS').increment();
    attempt.taskCounter('REDUCE_SHUFFLE_BYTES').increment(storedLength);
    attempt.reporter.advance('shuffle', ++this.fetched / attempt.spec.maps);
    this.changed.notify();
  }

  /** In memory while there is room, and otherwise on disk; decompressed, so that the merge never waits. */
  private async store({ chunks, rawLength, attemptId }: FetchedSegment): Promise<Run> {
    const fitsMemory = rawLength <= this.freeMemory;
    if (fitsMemory) this.freeMemory -= rawLength;
    const path = this.attempt.newScratchPath();
    const buffer = Buffer.allocUnsafeSlow(fitsMemory ? rawLength : Math.min(rawLength, WRITE_BYTES));
    let filled = 0;
    let length = 0;
    for await (const chunk of this.compression?.decompressStream(chunks) ?? chunks) {
      if ((length += chunk.length) > rawLength) break;
      for (let copied = 0; copied < chunk.length;) {
        const count = chunk.copy(buffer, filled, copied);
        copied += count;
        filled += count;
        if (fitsMemory || filled < buffer.length) continue;
        this.append(path, buffer);
        filled = 0;
      }
      this.attempt.reporter.beat();
    }
    if (length !== rawLength) throw ioError(`The output of ${attemptId} is not of the length it states`);
    if (fitsMemory) return buffer;
    this.append(path, buffer.subarray(0, filled));
    return { path, offset: 0, length, onCounted: (records) => this.attempt.spilled(records, 0) };
  }

  private append(path: string, bytes: Buffer): void {
    try {
      appendFileSync(path, bytes);
    } catch (cause) {
      throw new LocalFailure(messageOf(cause), { cause });
    }
    this.attempt.spilled(0, bytes.length);
  }
}
