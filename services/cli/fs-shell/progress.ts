import type { SingleBar } from 'cli-progress';
import type { Timer } from '../../common/platform/clock.ts';
import { humanSize } from '../../common/stock-format.ts';
import type { Shell } from './shell.ts';

const QUIET_START_MS = 1000;

/** A bar on a terminal, for a transfer that turns out to be long. Its total grows as files are found. */
export class Progress {
  private total = 0;
  private done = 0;
  private bar?: SingleBar;
  private stopped = false;
  private readonly timer?: Timer;
  private readonly startedAt: number;

  constructor(private readonly shell: Shell) {
    this.startedAt = shell.clock.now();
    if (shell.context.stderr.isTTY) this.timer = shell.clock.after(QUIET_START_MS, () => void this.show());
  }

  expect(bytes: number): void {
    this.total += bytes;
  }

  advance(bytes: number): void {
    this.done += bytes;
    this.bar?.setTotal(Math.max(this.total, this.done));
    this.bar?.update(this.done);
  }

  stop(): void {
    this.stopped = true;
    this.timer?.cancel();
    this.bar?.stop();
  }

  private async show(): Promise<void> {
    const { SingleBar, Presets, Format } = (await import('cli-progress')).default;
    if (this.stopped) return;
    this.bar = new SingleBar(
      {
        stream: this.shell.context.stderr,
        clearOnComplete: true,
        // Otherwise the terminal is left without line wrapping if the process is killed.
        linewrap: true,
        barsize: 30,
        format: (options, { progress }) => this.describe(Format.BarFormat(progress, options)),
      },
      Presets.shades_classic,
    );
    this.bar.start(this.total, this.done);
  }

  private describe(bar: string): string {
    const size = (bytes: number): string => humanSize(Math.round(bytes), 'B');
    const rate = `${size((this.done * 1000) / (this.shell.clock.now() - this.startedAt))}/s`;
    // Standard input has no known length.
    if (this.done > this.total) return `${size(this.done)}  ${rate}`;
    return `${bar} ${size(this.done)} of ${size(this.total)}  ${rate}`;
  }
}
