/** Turns a table of dashed commands into a program, as `hadoop fs`, `dfsadmin` and `getconf` all are. */
import { unsupported } from '../../common/errors.ts';
import type { Command, CommandContext } from '../command.ts';
import { openFileSystems } from '../file-systems.ts';
import { applyGenericOptions } from '../generic-options.ts';
import { mistypedHint } from '../hints.ts';
import { parseArguments, UsageError } from './arguments.ts';
import { Shell, type ShellCommand, type ShellCommands } from './shell.ts';

/** Java's exit code of -1. */
export const GENERAL_FAILURE = 255;

const GENERIC_OPTIONS = `Generic options go before the command:
  -D <key>=<value>  Set one configuration value.
  -conf <file>      Read more configuration from an XML file.
  -fs <uri>         Use this as the default file system.
`;

interface ProgramTable {
  readonly name: string;
  readonly commands: ShellCommands;
  /** Known, but left out of the usage: old names, and features that Tusker lacks. */
  readonly unlisted: ShellCommands;
  /** The exit code of a command that was understood, and failed. */
  readonly failureCode: number;
  readonly ignoreCase?: boolean;
}

/** A stock command whose feature Tusker does not have. */
export function lacking(feature: string): ShellCommand {
  const help = `Tusker does not support ${feature}.`;
  return { usage: '', help, dashedOperands: true, run: () => Promise.reject(unsupported(help)) };
}

/** Runs `work` with the file systems open, and turns whatever goes wrong into messages and an exit code. */
export async function runShell(
  shell: Shell,
  work: () => Promise<void>,
  refuse: (error: UsageError) => string,
): Promise<number> {
  try {
    await work();
  } catch (error) {
    if (error instanceof UsageError) {
      shell.note(refuse(error).trimEnd());
      shell.hint(error.slip && (await mistypedHint(error.slip.word, error.slip.known)));
      shell.exitCode = GENERAL_FAILURE;
    } else shell.fail(error);
  }
  await shell.finish();
  await shell.fileSystems.close();
  return shell.exitCode;
}

class Program {
  private readonly listed: ShellCommands;
  private readonly all: ShellCommands;

  constructor(private readonly table: ProgramTable) {
    this.listed = {
      ...table.commands,
      '-help': this.describing('Explain the given commands, or all of them.', true),
      '-usage': this.describing('Show the arguments of the given commands, or of all.', false),
    };
    this.all = { ...this.listed, ...table.unlisted };
  }

  async run(words: string[], context: CommandContext): Promise<number> {
    const { conf, args } = await applyGenericOptions(await context.configuration(), words);
    const [word, ...rest] = args;
    if (word === undefined) {
      context.stderr.write(this.usage());
      return GENERAL_FAILURE;
    }
    const name = this.find(word === '--help' || word === '-h' ? '-help' : word);
    const shell = new Shell(
      word.slice(1),
      openFileSystems(conf, context.platform),
      context,
      this.table.failureCode,
    );
    const work = (): Promise<void> => {
      if (!name) throw this.unknown('Unknown command', word);
      return this.all[name].run(shell, parseArguments(rest, this.all[name]));
    };
    return runShell(shell, work, (error) => `${word}: ${error.message}\n${this.usage(name)}`);
  }

  private find(word: string): string | undefined {
    const fold = (text: string): string => (this.table.ignoreCase ? text.toLowerCase() : text);
    return Object.keys(this.all).find((name) => fold(name) === fold(word));
  }

  private unknown(message: string, word: string): UsageError {
    return new UsageError(message, { word, known: Object.keys(this.all) });
  }

  private synopsis(name: string): string {
    return `${name} ${this.all[name].usage}`.trimEnd();
  }

  private usage(name?: string): string {
    const prefix = `Usage: ${this.table.name} [generic options]`;
    if (name) return `${prefix} ${this.synopsis(name)}\n`;
    const rows = Object.keys(this.listed)
      .sort()
      .map((each) => `\t[${this.synopsis(each)}]\n`);
    return `${prefix}\n${rows.join('')}\n${GENERIC_OPTIONS}`;
  }

  private help(name?: string): string {
    if (name) return `${this.synopsis(name)} :\n${this.all[name].help.replace(/^ */gm, '  ')}\n`;
    return [
      this.usage(),
      ...Object.keys(this.listed)
        .sort()
        .map((each) => this.help(each)),
    ].join('\n');
  }

  private describing(help: string, inFull: boolean): ShellCommand {
    const describe = (name?: string): string => (inFull ? this.help(name) : this.usage(name));
    const run: ShellCommand['run'] = (shell, { operands }) => {
      if (operands.length === 0) shell.out.text(describe());
      for (const word of operands) {
        const dashed = word.replace(/^-?/, '-');
        const name = this.find(dashed);
        if (!name) throw this.unknown(`\`${word}': Unknown command`, dashed);
        shell.out.text(describe(name));
      }
      return Promise.resolve();
    };
    return { usage: '[cmd ...]', help, dashedOperands: true, run };
  }
}

export function tableProgram(table: ProgramTable): Command {
  return (words, context) => new Program(table).run(words, context);
}
