import type { Command } from './command.ts';

export interface Subcommand {
  readonly summary: string;
  /** A dynamic import, so that only the command that runs is ever loaded. */
  readonly load: () => Promise<{ command: Command }>;
}

const HELP_WORDS = ['help', '-h', '-help', '--help'];

/** A program whose first argument chooses the command. */
export function program(name: string, subcommands: Record<string, Subcommand>): Command {
  const names = Object.keys(subcommands);
  const usage = (): string => {
    const width = Math.max(...names.map((each) => each.length));
    const rows = names.map((each) => `  ${each.padEnd(width)}  ${subcommands[each].summary}\n`);
    return `Usage: ${name} COMMAND [ARGS]\n\n${rows.join('')}`;
  };

  return async ([chosen, ...args], context) => {
    if (chosen === undefined || HELP_WORDS.includes(chosen)) {
      (chosen ? context.stdout : context.stderr).write(usage());
      return chosen ? 0 : 1;
    }
    if (!names.includes(chosen)) {
      const { didYouMean } = await import('../common/suggest.ts');
      const hint = didYouMean(chosen, names) ?? `Run "${name} help" for the list.`;
      context.stderr.write(`${name}: unknown command "${chosen}". ${hint}\n`);
      return 1;
    }
    const { command } = await subcommands[chosen].load();
    return command(args, context);
  };
}
