import { withPlainDash } from '../hints.ts';

/** A command line that cannot be run. It ends the command with 255, where any other failure gives 1. */
export class UsageError extends Error {
  constructor(
    message: string,
    /** The word that was not understood, and the words that would have been. */
    readonly slip?: { readonly word: string; readonly known: readonly string[] },
  ) {
    super(message);
  }
}

export interface Syntax {
  readonly flags?: readonly string[];
  /** Further flags, whose spellings are too many to list. */
  readonly flagPattern?: RegExp;
  /** Options that take the next word. */
  readonly valued?: readonly string[];
  readonly minOperands?: number;
  readonly maxOperands?: number;
  /** An unknown option is the first operand, as the mode in `-chmod -w`. */
  readonly dashedOperands?: boolean;
}

export interface Arguments {
  readonly flags: ReadonlySet<string>;
  readonly values: ReadonlyMap<string, string>;
  readonly operands: string[];
}

/** As in Hadoop, options are whole words, and end at the first operand or at `--`. */
export function parseArguments(words: readonly string[], syntax: Syntax): Arguments {
  const { flags: knownFlags = [], valued = [], minOperands = 0, maxOperands = Infinity } = syntax;
  const known = [...knownFlags, ...valued];
  const flags = new Set<string>();
  const values = new Map<string, string>();
  const operands = [...words];

  const isOption = (word: string): boolean =>
    known.includes(withPlainDash(word)) || word === '--' || (/^-./.test(word) && !syntax.dashedOperands);
  while (operands.length > 0 && isOption(operands[0])) {
    const word = operands.shift()!;
    if (word === '--') break;
    if (knownFlags.includes(word) || syntax.flagPattern?.test(word)) flags.add(word);
    else if (valued.includes(word)) values.set(word, operands.shift() ?? '');
    else throw new UsageError(`Illegal option ${word}`, { word, known });
  }

  if (operands.length < minOperands) {
    throw new UsageError(`Not enough arguments: expected ${minOperands} but got ${operands.length}`);
  }
  if (operands.length > maxOperands) {
    throw new UsageError(`Too many arguments: expected ${maxOperands} but got ${operands.length}`);
  }
  return { flags, values, operands };
}

export function wholeNumber(text: string, what: string, least: number): number {
  if (!/^[-+]?\d{1,15}$/.test(text)) throw new UsageError(`${what} must be a whole number, not "${text}"`);
  if (Number(text) < least) throw new UsageError(`${what} must be >= ${least}`);
  return Number(text);
}
