import type { Writable } from 'node:stream';
import type { MultiBar, SingleBar } from 'cli-progress';
import type { Clock } from '../../common/platform/clock.ts';
import { hasEnded, type JobUpdate } from '../history/job-record.ts';
import { counterBlock } from './counter-block.ts';

const PROGRESS_LINE_MS = 1000;
/** A job waits a moment for every slot. Only a longer wait is news. */
const QUIET_WAIT_MS = 3000;

/** Rounds down, so that 100% means done. */
const percent = (fraction: number): number => Math.floor(fraction * 100);

const progressText = ({ progress }: JobUpdate): string =>
  ` map ${percent(progress.map)}% reduce ${percent(progress.reduce)}%`;

/** Local time in log4j's form: `2025-03-01 09:30:00,125`. */
function timestamp(time: number): string {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, -1).replace('T', ' ').replace('.', ',');
}

/** Tells the user how jobs are doing, in the lines of Hadoop's client, which scripts read. */
export class JobReporter {
  private liveBars = 0;

  /** A terminal gets a live bar for each job in place of the progress lines. */
  static async open(stream: Writable & { readonly isTTY?: boolean }, clock: Clock): Promise<JobReporter> {
    if (!stream.isTTY) return new JobReporter(stream, clock);
    const { default: cliProgress } = await import('cli-progress');
    const options = { stream, format: '{bar}{text}', barsize: 30, linewrap: true, clearOnComplete: true };
    return new JobReporter(
      stream,
      clock,
      new cliProgress.MultiBar(options, cliProgress.Presets.shades_classic),
    );
  }

  private constructor(
    private readonly stream: Writable,
    private readonly clock: Clock,
    private readonly bars?: MultiBar,
  ) {}

  /** Gives the function to call with each update of the job. */
  follow(id: string, splits: number, note?: string): (update: JobUpdate) => void {
    this.log(`number of splits:${splits}`, 'mapreduce.JobSubmitter');
    if (note) this.log(note, 'impl.YarnClientImpl');
    this.log(`Running job: ${id}`);
    const bar = this.addBar();
    const failuresShown = new Set<string>();
    let progress = { text: '', shownAt: -Infinity };
    let wait = { reason: '', since: 0, isShown: false };

    return (update) => {
      const now = this.clock.now();
      const isOver = hasEnded(update);
      for (const { id, diagnostics } of update.failures.filter(({ id }) => !failuresShown.has(id))) {
        failuresShown.add(id);
        this.log(`Task Id : ${id}, Status : FAILED\n${diagnostics.split('\n', 1)[0]}`);
      }

      if (update.diagnostics !== wait.reason)
        wait = { reason: update.diagnostics, since: now, isShown: false };
      if (wait.reason && !wait.isShown && now - wait.since >= QUIET_WAIT_MS) {
        this.log(wait.reason);
        wait.isShown = true;
      }

      const text = progressText(update);
      const { map, reduce } = update.progress;
      bar?.update(update.tasks.reduce > 0 ? (map + reduce) / 2 : map, { text });
      if (isOver && bar) this.removeBar(bar);
      const isDue = !bar && now - progress.shownAt >= PROGRESS_LINE_MS;
      if (text !== progress.text && (isOver || isDue)) {
        this.log(text);
        progress = { text, shownAt: now };
      }
      if (isOver) this.conclude(update);
    };
  }

  /** Writes above the bars. */
  write(text: string): void {
    if (!this.bars || this.liveBars === 0) return void this.stream.write(text);
    this.bars.log(text);
    this.bars.update();
  }

  close(): void {
    if (this.liveBars > 0) this.bars?.stop();
    this.liveBars = 0;
  }

  /** After a failure its cause is the last thing on the screen, so the counters are left to `mapred job`. */
  private conclude({ id, state, diagnostics, counters = {} }: JobUpdate): void {
    if (state !== 'SUCCEEDED') return this.log(`Job ${id} failed with state ${state} due to: ${diagnostics}`);
    this.log(`Job ${id} completed successfully`);
    this.log(counterBlock(counters));
  }

  private addBar(): SingleBar | undefined {
    if (this.bars) this.liveBars++;
    return this.bars?.create(1, 0, { text: '' });
  }

  private removeBar(bar: SingleBar): void {
    this.bars?.remove(bar);
    if (--this.liveBars === 0) this.bars?.stop();
  }

  private log(message: string, source = 'mapreduce.Job'): void {
    this.write(`${timestamp(this.clock.wallTime())} INFO ${source}: ${message}\n`);
  }
}
