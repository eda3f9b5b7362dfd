import { illegalArgument } from '../../common/errors.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { YarnClient } from '../../yarn/client/index.ts';
import type { Command, CommandContext } from '../command.ts';
import { openFileSystems } from '../file-systems.ts';
import { applyGenericOptions } from '../generic-options.ts';

export interface YarnSession extends Pick<CommandContext, 'stdout' | 'stderr'> {
  /** Each option that was given, with the words after it. */
  readonly options: ReadonlyMap<string, string[]>;
  readonly yarn: YarnClient;
  readonly fileSystems: FileSystems;
  /** The one word after an option, if the option was given. */
  readonly valueOf: (option: string) => string | undefined;
  /** The comma-separated words after an option, each of which must be one of `choices` or ALL. */
  readonly choicesOf: <Choice extends string>(
    option: string,
    choices: readonly Choice[],
  ) => Choice[] | undefined;
  readonly usageError: () => Error;
}

/** A command that talks to the ResourceManager. It takes the options that its usage names. */
export function yarnCommand(usage: string, run: (session: YarnSession) => Promise<number>): Command {
  return async (commandLine, { configuration, platform, stdout, stderr }) => {
    const { conf, args } = await applyGenericOptions(await configuration(), commandLine);
    if (args.some((word) => /^--?h(elp)?$/.test(word))) {
      stdout.write(`${usage}\n`);
      return 0;
    }
    const options = parseOptions(args, usage);
    const valueOf = (option: string): string | undefined => {
      const words = options.get(option);
      if (words && words.length !== 1) throw illegalArgument(`${option} takes one value\n${usage}`);
      return words?.[0];
    };
    const choicesOf: YarnSession['choicesOf'] = (option, choices) =>
      options
        .get(option)
        ?.flatMap((word) => word.toUpperCase().split(','))
        .flatMap((word) => {
          const chosen = choices.filter((choice) => word === choice || word === 'ALL');
          if (chosen.length === 0)
            throw illegalArgument(`${word} is not valid for ${option}. Choose from ALL,${choices.join()}`);
          return chosen;
        });
    const fileSystems = openFileSystems(conf, platform);
    const yarn = new YarnClient(fileSystems.context);
    try {
      return await run({
        options,
        valueOf,
        choicesOf,
        yarn,
        fileSystems,
        stdout,
        stderr,
        usageError: () => illegalArgument(usage),
      });
    } finally {
      yarn.close();
      await fileSystems.close();
    }
  };
}

function parseOptions(args: readonly string[], usage: string): Map<string, string[]> {
  const known: string[] = usage.match(/(?<=[ [])-[a-z]\w*/gi) ?? [];
  const options = new Map<string, string[]>();
  let words: string[] | undefined;
  for (const word of args) {
    const option = word.replace(/^--/, '-');
    if (known.includes(option)) options.set(option, (words = []));
    else if (words && !/^-\D/.test(word)) words.push(word);
    else throw illegalArgument(`Unrecognized option: ${word}\n${usage}`);
  }
  return options;
}

/** Right-aligned columns between tabs, as Hadoop prints them. */
export function formatTable(
  widths: Readonly<Record<string, number>>,
  rows: readonly (string | number)[][],
): string {
  const sizes = Object.values(widths);
  const line = (cells: readonly (string | number)[]): string =>
    `${cells.map((cell, index) => String(cell).padStart(sizes[index])).join('\t')}\n`;
  return [Object.keys(widths), ...rows].map(line).join('');
}

export function formatReport(title: string, fields: Readonly<Record<string, string | number>>): string {
  return `${title} : \n${Object.entries(fields)
    .map(([name, value]) => `\t${name} : ${value}\n`)
    .join('')}`;
}

export function percent(fraction: number): string {
  return `${Number((fraction * 100).toFixed(2))}%`;
}
