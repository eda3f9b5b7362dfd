import { ioError } from '../../../common/errors.ts';
import { nameMatcher } from '../../../common/fs/glob.ts';
import { baseName } from '../../../common/fs/path.ts';
import type { Existing } from '../item.ts';
import type { Shell, ShellCommands } from '../shell.ts';

/** Says whether the terms after it are to be tried. */
type Term = (item: Existing) => boolean;

/** "And" is the only operator, so an expression is a list, and its brackets change nothing. */
function parseExpression(shell: Shell, expression: readonly string[]): Term[] {
  const words = expression.filter((word) => !['-a', '-and', '(', ')'].includes(word));
  const printing =
    (terminator: string): Term =>
    ({ shown }) => {
      shell.out.text(shown + terminator);
      return true;
    };
  const terms: Term[] = [];
  let prints = false;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === '-print' || word === '-print0') {
      terms.push(printing(word === '-print' ? '\n' : '\0'));
      prints = true;
    } else if (word === '-name' || word === '-iname') {
      const fold = word === '-iname' ? (text: string) => text.toLowerCase() : (text: string) => text;
      const pattern = words.shift();
      if (pattern === undefined) throw ioError(`Missing argument to ${word}`);
      const matches = nameMatcher(fold(pattern));
      terms.push(({ path }) => matches(fold(baseName(path))));
    } else throw ioError(`Unexpected argument: ${word}`);
  }
  return prints ? terms : [...terms, printing('\n')];
}

export const findCommands: ShellCommands = {
  '-find': {
    usage: '<path> ... <expression> ...',
    help: `Print the paths, at any depth, that meet every term of the expression.
      -name <glob>   The last part of the path matches.
      -iname <glob>  The same, ignoring case.
      -print         Print the path and a newline, which is the default.
      -print0        Print the path and a NUL.`,
    // These choose how to follow symbolic links, of which HDFS has none.
    flags: ['-L', '-H'],
    dashedOperands: true,
    minOperands: 1,
    run(shell, { operands }) {
      const firstTerm = operands.findIndex((word) => word.startsWith('-'));
      const patterns = firstTerm < 0 ? operands : operands.slice(0, firstTerm);
      const terms = parseExpression(shell, operands.slice(patterns.length));
      return shell.walk(
        patterns.length > 0 ? patterns : ['.'],
        (item) => terms.every((term) => term(item)),
        true,
      );
    },
  },
};
