import type { Configuration } from '../../common/config/configuration.ts';
import { unsupported } from '../../common/errors.ts';
import type { CommandContext } from '../command.ts';

/** A user's job file, or a module that is part of Tusker: `streaming`, or an example's name. */
export type ProgramSource = { readonly file: string } | { readonly builtIn: string };

export interface Invocation {
  /** With the generic options applied. */
  readonly conf: Configuration;
  readonly args: readonly string[];
}

/** Runs the program's `main`, or else its default job on `IN... OUT`, and gives the exit code. */
export function runProgram(
  _source: ProgramSource,
  _invocation: Invocation,
  _context: CommandContext,
): Promise<number> {
  return Promise.reject(unsupported('runProgram is not built yet'));
}
