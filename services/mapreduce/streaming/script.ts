import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { illegalArgument, ioError, systemCodeOf } from '../../common/errors.ts';
import type { TaskContext } from '../api/context.ts';
import { maxLineBytes } from '../formats/line-blocks.ts';
import { LineCutter } from '../formats/lines.ts';
import { wholeLines } from '../formats/whole-lines.ts';
import { splitCommand } from './command-line.ts';
import { diagnose } from './diagnosis.ts';
import { scriptEnvironment } from './environment.ts';
import { ErrorStream } from './error-stream.ts';
import { failsOnNonZeroExit, type Role } from './settings.ts';

/**
 * Node gives a child sockets, on which opening /dev/stdin or /dev/stderr fails. This puts real pipes between.
 * The command's words are only passed on: the shell never interprets them.
 */
const EXEC_WITH_PIPES = 'exec -- "$@" < <(command -p cat) > >(command -p cat) 2> >(command -p cat >&2)';
const CANNOT_RUN_CODES = [126, 127];
const ALL_MAY_RUN = 0o111;
const MAX_COMBINER_OUTPUT_BYTES = 1024 ** 3;

/** Resolves when the script has taken the bytes, or will take no more. */
export type Send = (bytes: Buffer) => Promise<void>;

/** One run of a user's command, in the task's directory. */
export class Script {
  private readonly words: string[];
  private readonly errors: ErrorStream;

  constructor(
    private readonly role: Role,
    private readonly command: string,
    private readonly context: TaskContext,
  ) {
    this.words = splitCommand(command);
    if (this.words.length === 0) throw illegalArgument(`The ${role} command is empty`);
    this.errors = new ErrorStream(context);
  }

  /** Feeds the script while draining both of its outputs, so that neither side can wait for the other. */
  async run(feed: (send: Send) => Promise<void>, receive: (lines: Buffer) => Promise<void>): Promise<void> {
    const child = spawn('bash', this.bashArguments(), this.options());
    const stop = (): void => void child.kill('SIGKILL');
    // A script may stop reading, as `head` does. Its exit code says whether that is a failure.
    child.stdin.on('error', () => {});
    const drain = async (from: AsyncIterable<Buffer>, take: (lines: Buffer) => unknown): Promise<void> => {
      const cutter = new LineCutter(
        this.context.conf.get(maxLineBytes),
        () => `A line from the ${this.role}`,
      );
      for await (const lines of wholeLines(from, cutter)) await take(lines);
    };
    const ended = Promise.all([
      once(child, 'close'),
      drain(child.stdout, receive),
      drain(child.stderr, (lines) => this.errors.take(lines)),
    ]).then(() => this.checkExit(child.exitCode, child.signalCode));
    ended.catch(stop);

    this.context.signal.addEventListener('abort', stop);
    try {
      await feed((bytes) =>
        Promise.race([ended, new Promise<void>((sent) => child.stdin.write(bytes, () => sent()))]),
      );
      child.stdin.end();
      await ended;
    } finally {
      this.context.signal.removeEventListener('abort', stop);
      stop();
    }
  }

  /** For a combiner, which runs in the middle of a spill. Gives all that the script printed. */
  runSync(input: Buffer): Buffer {
    const options = { ...this.options(), input, maxBuffer: MAX_COMBINER_OUTPUT_BYTES };
    const { error, stdout, stderr, status, signal } = spawnSync('bash', this.bashArguments(), options);
    if (error && systemCodeOf(error) !== 'EPIPE') throw error;
    this.errors.take(stderr);
    this.checkExit(status, signal);
    return stdout;
  }

  private bashArguments(): string[] {
    return ['--norc', '-c', EXEC_WITH_PIPES, this.role, this.program(), ...this.words.slice(1)];
  }

  /** A shipped file comes before the PATH, and needs no run bit of its own. */
  private program(): string {
    const [name] = this.words;
    const shipped = resolve(this.context.workDirectory, name);
    if (isAbsolute(name) || !existsSync(shipped)) return name;
    const status = statSync(shipped);
    if (!status.isFile()) return name;
    if ((status.mode & ALL_MAY_RUN) === 0) chmodSync(shipped, status.mode | ALL_MAY_RUN);
    return shipped;
  }

  private options(): { cwd: string; env: NodeJS.ProcessEnv } {
    return { cwd: this.context.workDirectory, env: scriptEnvironment(this.context.conf) };
  }

  private checkExit(code: number | null, signal: NodeJS.Signals | null): void {
    const { conf, workDirectory } = this.context;
    this.context.signal.throwIfAborted();
    const ran = code !== null && !CANNOT_RUN_CODES.includes(code);
    if (code === 0 || (ran && !conf.get(failsOnNonZeroExit))) return;

    const { lastLines } = this.errors;
    const searchPath = scriptEnvironment(conf).PATH ?? '';
    const hint = diagnose({ words: this.words, workDirectory, searchPath, stderr: lastLines.join('\n') });
    const ending = signal ? `was killed by ${signal}` : `failed with code ${code}`;
    const lines = [
      `The ${this.role} "${this.command}": subprocess ${ending}`,
      ...lastLines.map((line) => `  | ${line}`),
    ];
    throw ioError([...lines, ...(hint ? [`Hint: ${hint}`] : [])].join('\n'));
  }
}
