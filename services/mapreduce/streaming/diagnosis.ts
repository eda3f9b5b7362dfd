import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, resolve } from 'node:path';

export interface Failure {
  /** The command as the user gave it, split. */
  readonly words: readonly string[];
  readonly workDirectory: string;
  readonly searchPath: string;
  readonly stderr: string;
}

const HEAD_BYTES = 256;
const SCRIPT_NAME = /^[^\s'"]+\.(py|sh|rb|pl|[cm]?js|ts|awk|php|R|lua)$/;
const SHELL_SYNTAX = /^(\||\|\||&&|;|\d?>>?|<)$/;
const PYTHON_2_ERRORS = [
  /Missing parentheses in call to '(print|exec)'/,
  /name '(xrange|unicode|raw_input|basestring|long|reduce|cmp)' is not defined/,
  /has no attribute '(iteritems|iterkeys|itervalues|has_key|maxint|setdefaultencoding)'/,
  /multiple exception types must be parenthesized/,
  /^\s*print [^(].*\n.*\nSyntaxError/m,
];

/** The start of a file that is not a binary program. */
function headOfScript(path: string): string | undefined {
  if (!existsSync(path) || !statSync(path).isFile()) return undefined;
  const file = openSync(path, 'r');
  const buffer = Buffer.alloc(HEAD_BYTES);
  const head = buffer.subarray(0, readSync(file, buffer));
  closeSync(file);
  return head.includes(0) ? undefined : head.toString();
}

function isInstalled(program: string, { workDirectory, searchPath }: Failure): boolean {
  return ['.', ...searchPath.split(delimiter)].some((directory) =>
    existsSync(resolve(workDirectory, directory, program)),
  );
}

function slipInScript(name: string, head: string, failure: Failure): string | undefined {
  const isProgram = name === failure.words[0];
  const isForShell = /^(ba|da|z)?sh$/.test(basename(failure.words[0]));
  if ((isProgram || isForShell) && /^[^\n]*\r\n/.test(head)) {
    return `${name} has Windows line endings (CRLF). Save it with LF, or run: dos2unix ${name}`;
  }
  if (!isProgram) return undefined;
  if (head.startsWith('\uFEFF'))
    return `${name} starts with a byte order mark. Save it as UTF-8 without one.`;
  if (isAbsolute(name) && (statSync(name).mode & 0o111) === 0)
    return `${name} may not be run. Allow it: chmod +x ${name}`;
  if (!head.startsWith('#!') && !name.endsWith('.sh')) {
    return `${name} has no #! line, so it ran as a shell script. Start it with one, such as #!/usr/bin/env python3`;
  }
  const interpreter = /^#!\s*(?:\S*\/env\s+(?:-\S+\s+)*)?(\S+)/.exec(head)?.[1];
  if (interpreter && !isInstalled(interpreter, failure)) {
    return `This worker has no ${interpreter}, which the #! line of ${name} names.`;
  }
  return undefined;
}

function slipInCommand(failure: Failure): string | undefined {
  const { words, workDirectory } = failure;
  const absent = words.find((word) => SCRIPT_NAME.test(word) && !existsSync(resolve(workDirectory, word)));
  if (absent) {
    const shipped = basename(absent);
    return existsSync(resolve(workDirectory, shipped))
      ? `A shipped file lies in the task's own directory. Write ${shipped}, not ${absent}.`
      : `${absent} is not on this worker. Ship it with: -files ${absent}`;
  }
  if (!isInstalled(words[0], failure))
    return `This worker has no program named ${words[0]}. Ship a script with -files.`;
  const dashed = words.find((word) => /^[–—−]/.test(word));
  if (dashed) return `"${dashed}" starts with a typographic dash. Type a plain hyphen (-).`;
  const operator = words.find((word) => SHELL_SYNTAX.test(word));
  return operator && `The command does not run in a shell, so "${operator}" is an argument. Use: sh -c '...'`;
}

function slipInOutput({ stderr }: Failure): string | undefined {
  if (PYTHON_2_ERRORS.some((pattern) => pattern.test(stderr))) {
    return 'The script is written for Python 2, and this worker runs Python 3. Write print(x), range and items().';
  }
  const file = /No such file or directory: '([^'/]+)'/.exec(stderr)?.[1];
  if (file) return `${file} is not in the task's directory. Ship it with: -files ${file}`;
  const module = /ModuleNotFoundError: No module named '([^'.]+)/.exec(stderr)?.[1];
  return (
    module && `This worker has no module ${module}. If it is your own, ship it with: -files ${module}.py`
  );
}

/** One line on the likely cause of a script's failure, if it is a common slip. */
export function diagnose(failure: Failure): string | undefined {
  for (const word of failure.words) {
    const head = headOfScript(resolve(failure.workDirectory, word));
    const slip = head === undefined ? undefined : slipInScript(word, head, failure);
    if (slip) return slip;
  }
  return slipInOutput(failure) ?? slipInCommand(failure);
}
