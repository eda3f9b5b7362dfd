import { Command as Parser, CommanderError, InvalidArgumentError, Option } from 'commander';
import { defaultClusterDirectory } from '../../cluster/locations.ts';
import type { Command, CommandContext } from '../command.ts';

/** Makes a command from a commander definition. Its actions fail by throwing. */
export function commanderCommand(
  name: string,
  define: (parser: Parser, context: CommandContext) => void,
): Command {
  return async (args, context) => {
    const parser = new Parser(name).exitOverride().configureOutput({
      writeOut: (text) => context.stdout.write(text),
      writeErr: (text) => context.stderr.write(text),
    });
    define(parser, context);
    try {
      await parser.parseAsync(args, { from: 'user' });
      return 0;
    } catch (error) {
      if (error instanceof CommanderError) return error.exitCode;
      throw error;
    }
  };
}

export function directoryOption(): Option {
  return new Option('--dir <DIR>', "the cluster's directory")
    .default(defaultClusterDirectory())
    .argParser((text) => {
      if (text === '') throw new InvalidArgumentError('It is empty.');
      return text;
    });
}

export function countOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((text) => {
    if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Expected a whole number, 1 or more.');
    return Number(text);
  });
}

export function definitionOption(): Option {
  return new Option('-D <key=value>', 'a setting for every daemon and client').argParser(
    (text, earlier?: Record<string, string>) => {
      const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
      if (key === undefined) throw new InvalidArgumentError('Expected key=value.');
      return { ...earlier, [key]: value };
    },
  );
}
