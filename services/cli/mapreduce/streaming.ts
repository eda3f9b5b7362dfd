import { USAGE, parseStreamingArguments } from '../../mapreduce/streaming/arguments.ts';
import type { Command } from '../command.ts';
import { applyGenericOptions } from '../generic-options.ts';
import { runProgram } from './run-program.ts';

export const command: Command = async (args, context) => {
  if (args.length === 0) {
    context.stderr.write(USAGE);
    return 1;
  }
  if (['-help', '--help', '-h', '-info'].includes(args[0])) {
    context.stdout.write(USAGE);
    return 0;
  }
  const { genericOptions, inputs, output } = parseStreamingArguments(args);
  const { conf } = await applyGenericOptions(await context.configuration(), genericOptions);
  return runProgram({ builtIn: 'streaming' }, { conf, args: [...inputs, output] }, context);
};
