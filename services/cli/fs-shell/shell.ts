import type { Configuration } from '../../common/config/configuration.ts';
import { connectFailed, messageOf } from '../../common/errors.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import type { Clock } from '../../common/platform/clock.ts';
import type { CommandContext } from '../command.ts';
import { errorHint } from '../hints.ts';
import { Output } from '../output.ts';
import { UsageError, type Arguments, type Syntax } from './arguments.ts';
import { childrenOf, existing, expand, notFound, type Existing, type Item } from './item.ts';

/** One row of the shell's table of commands. */
export interface ShellCommand extends Syntax {
  readonly usage: string;
  /** A sentence or two, then a line for each option. */
  readonly help: string;
  readonly run: (shell: Shell, args: Arguments) => Promise<void>;
}

export type ShellCommands = Readonly<Record<string, ShellCommand>>;

/** One run of one command. A path that fails is reported and sets the exit code, and the rest go on. */
export class Shell {
  readonly out: Output;
  readonly conf: Configuration;
  readonly clock: Clock;
  exitCode = 0;
  private interrupted = false;
  private readonly hints = new Set<string>();

  constructor(
    readonly name: string,
    readonly fileSystems: FileSystems,
    readonly context: CommandContext,
    private readonly failureCode: number,
  ) {
    this.out = new Output(context.stdout);
    this.conf = fileSystems.context.conf;
    this.clock = context.platform.clock;
  }

  note(line: string): void {
    this.out.flush();
    this.context.stderr.write(`${line}\n`);
  }

  fail(error: unknown): void {
    if (this.interrupted) return;
    this.exitCode = this.failureCode;
    this.note(`${this.name}: ${messageOf(error).split('\n', 1)[0]}`);
    this.hint(errorHint(error));
  }

  /** From now on any failure ends the command, and goes unreported. */
  interrupt(exitCode: number): void {
    this.fail('Interrupted');
    this.interrupted = true;
    this.exitCode = exitCode;
  }

  /** Printed once, when the command ends. */
  hint(advice: string | undefined): void {
    if (advice) this.hints.add(advice);
  }

  async attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      // After these, no other path would fare better.
      if (this.interrupted || error instanceof UsageError || connectFailed.is(error)) throw error;
      this.fail(error);
    }
  }

  async each<T>(items: readonly T[], visit: (item: T) => unknown): Promise<void> {
    for (const item of items) await this.attempt(() => visit(item));
  }

  /** Expands every pattern before any is worked on. A glob that matches nothing is reported. */
  async expand(patterns: readonly string[], { allowNoMatch = false } = {}): Promise<Item[]> {
    const groups: Item[][] = [];
    await this.each(patterns, async (pattern) => {
      const matches = await expand(this.fileSystems, pattern);
      if (matches.length === 0 && !allowNoMatch) throw notFound(pattern);
      groups.push(matches);
    });
    return groups.flat();
  }

  /** Visits what the patterns name and, if `recursive`, all that lies below it, parents first. */
  async walk(
    patterns: readonly string[],
    visit: (item: Existing) => unknown,
    recursive = false,
  ): Promise<void> {
    const descend = async (item: Item): Promise<void> => {
      const found = existing(item);
      await visit(found);
      if (recursive && found.status.isDirectory) await this.each(await childrenOf(found), descend);
    };
    await this.each(await this.expand(patterns), descend);
  }

  async finish(): Promise<void> {
    await this.attempt(() => this.out.finish());
    for (const advice of this.hints) this.note(`Hint: ${advice}`);
  }
}
