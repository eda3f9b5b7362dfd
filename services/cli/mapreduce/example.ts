import { examples, type Example } from '../../mapreduce/examples/index.ts';
import type { Command } from '../command.ts';
import { program } from '../dispatch.ts';
import { applyGenericOptions } from '../generic-options.ts';
import { runProgram } from './run-program.ts';

/** Hadoop's own examples exit with this after their usage line. */
const USAGE_EXIT_CODE = 2;

function fits(usage: string, args: readonly string[]): boolean {
  const words = usage.split(' ');
  const required = words.filter((word) => !word.startsWith('[')).length;
  return args.length >= required && (args.length <= words.length || usage.includes('...'));
}

function commandFor(name: string, { usage, summary }: Example): Command {
  return async (line, context) => {
    const invocation = await applyGenericOptions(await context.configuration(), line);
    const misplaced = invocation.args.find((word) => /^-D(.+=|$)|^(-h|--?help)$/.test(word));
    if (!misplaced && fits(usage, invocation.args)) return runProgram({ builtIn: name }, invocation, context);
    context.stderr.write(`Usage: tusker example ${name} [-D KEY=VALUE]... ${usage}\n\n  ${summary}\n`);
    return USAGE_EXIT_CODE;
  };
}

export const command = program(
  'tusker example',
  Object.fromEntries(
    Object.entries(examples).map(([name, example]) => [
      name,
      { summary: example.summary, load: () => Promise.resolve({ command: commandFor(name, example) }) },
    ]),
  ),
);
