import type { TaskContext } from '../api/context.ts';
import { forEachLine } from '../formats/lines.ts';
import { reporterPrefix } from './settings.ts';

const KEPT_LINES = 20;
const KEPT_LINE_LENGTH = 400;

/** A script's standard error: counters and status for the framework, and the rest for the task's log. */
export class ErrorStream {
  /** What a failure shows to the user. */
  readonly lastLines: string[] = [];
  private readonly prefix: string;

  constructor(private readonly context: TaskContext) {
    this.prefix = context.conf.get(reporterPrefix);
  }

  take(lines: Buffer): void {
    this.context.progress();
    let logged = '';
    forEachLine(lines, (start, end) => {
      const line = lines.toString('utf8', start, end);
      if (line.startsWith(this.prefix) && this.report(line.slice(this.prefix.length))) return;
      logged += `${line}\n`;
      if (this.lastLines.push(line.slice(0, KEPT_LINE_LENGTH)) > KEPT_LINES) this.lastLines.shift();
    });
    if (logged) process.stderr.write(logged);
  }

  /** False for a malformed report, which is then logged like any other line. */
  private report(text: string): boolean {
    const counter = /^counter:\s*([^,]*),([^,]*),([-+]?\d+)\s*$/.exec(text);
    if (counter) this.context.counter(counter[1], counter[2]).increment(Number(counter[3]));
    else if (text.startsWith('status:')) this.context.setStatus(text.slice('status:'.length).trim());
    else return false;
    return true;
  }
}
