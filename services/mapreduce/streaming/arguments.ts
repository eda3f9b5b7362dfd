import { illegalArgument, unsupported } from '../../common/errors.ts';
import { didYouMean } from '../../common/suggest.ts';
import { reduceCount } from '../api/settings.ts';
import * as settings from './settings.ts';

export const USAGE = `Usage: mapred streaming [generic options] -input PATH... -output DIR [options]

  -input PATH...      files, directories or globs; may be repeated
  -output DIR         a directory that does not exist yet
  -mapper COMMAND     reads lines, and prints key, tab, value
  -combiner COMMAND   a reducer for each map's own output
  -reducer COMMAND    reads sorted lines; or aggregate; or NONE for a map-only job
  -numReduceTasks N
  -file FILE...       ships files to each task's directory, as -files does
  -cmdenv NAME=VALUE  a variable for the commands; may be repeated
  -inputformat CLASS  -outputformat CLASS  -partitioner CLASS
  -lazyOutput         leaves no empty part files

Generic options: -D KEY=VALUE  -conf FILE  -fs URI  -files A,B  -archives A,B
`;

export interface StreamingArguments {
  /** The whole command line but its paths, said in generic options. */
  readonly genericOptions: string[];
  readonly inputs: string[];
  readonly output: string;
}

interface Flag {
  readonly takes: 'nothing' | 'one' | 'many';
  /** The generic options that say the same. */
  readonly means?: (value: string) => string[];
}

const define = ({ key }: { key: string }, value: string): string[] => ['-D', `${key}=${value}`];
const sets = (setting: { key: string }): Flag => ({ takes: 'one', means: (value) => define(setting, value) });
const generic = (option: string, takes: Flag['takes'] = 'one'): Flag => ({
  takes,
  means: (value) => [option, value],
});
const command = (role: settings.Role): Flag => ({
  takes: 'one',
  means: (value) => define(settings.commands[role], encodeURIComponent(value)),
});
const refused = (takes: Flag['takes'], reason: string): Flag => ({
  takes,
  means() {
    throw unsupported(reason);
  },
});

/** In the order in which they take effect. */
const FLAGS: Record<string, Flag> = {
  '-input': { takes: 'many' },
  '-output': { takes: 'one' },
  '-cmdenv': { takes: 'one' },
  ...Object.fromEntries(
    ['-D', '-conf', '-fs', '-jt', '-files', '-archives', '-libjars'].map((name) => [name, generic(name)]),
  ),
  '-jobconf': generic('-D'),
  '-additionalconfspec': generic('-conf'),
  '-dfs': generic('-fs'),
  '-file': generic('-files', 'many'),
  '-cacheFile': generic('-files', 'many'),
  '-cacheArchive': generic('-archives', 'many'),
  '-numReduceTasks': sets(reduceCount),
  '-mapper': command('mapper'),
  '-combiner': command('combiner'),
  '-reducer': {
    takes: 'one',
    means: (value) =>
      value === 'NONE'
        ? define(reduceCount, '0')
        : define(settings.commands.reducer, encodeURIComponent(value)),
  },
  '-inputformat': sets(settings.inputFormatClass),
  '-outputformat': sets(settings.outputFormatClass),
  '-partitioner': sets(settings.partitionerClass),
  '-io': sets(settings.mapLines.inputEncoding),
  '-lazyOutput': { takes: 'nothing', means: () => define(settings.writesLazily, 'true') },
  // Hadoop 2 and later take the debug scripts and never run them. A failed script's stderr is always shown.
  '-mapdebug': { takes: 'one' },
  '-reducedebug': { takes: 'one' },
  '-verbose': { takes: 'nothing' },
  '-debug': { takes: 'nothing' },
  '-inputreader': refused('one', '-inputreader is not supported: choose an -inputformat'),
  '-background': refused('nothing', '-background is not supported: end the command with &'),
};

const REPEATABLE = ['-input', '-cmdenv', '-D', '-jobconf', '-conf', '-files', '-archives', '-libjars'];
const LOOKS_LIKE_FLAG = /^[-‐-―−]/;

function unknownWord(word: string, previousFlag: string | undefined): Error {
  const retyped = word.replace(/^[‐-―−]/, '-');
  if (retyped !== word)
    return illegalArgument(`"${word}" starts with a typographic dash. Type a hyphen: ${retyped}`);
  if (word.startsWith('-') || previousFlag === undefined) {
    const hint = didYouMean(word, Object.keys(FLAGS)) ?? 'Run "mapred streaming -help" for the list.';
    return illegalArgument(`Unknown option "${word}". ${hint}`);
  }
  return illegalArgument(`Unexpected "${word}" after ${previousFlag}. A value with spaces needs quotes.`);
}

function valuesByFlag(args: readonly string[]): Map<string, string[]> {
  const words = [...args];
  const given = new Map<string, string[]>();
  let previousFlag: string | undefined;
  while (words.length > 0) {
    if (/^-D.+=/s.test(words[0])) words.splice(0, 1, '-D', words[0].slice(2));
    const [word] = words.splice(0, 1);
    const name = word.replace(/^--/, '-');
    if (!Object.hasOwn(FLAGS, name)) throw unknownWord(word, previousFlag);
    const { takes } = FLAGS[name];
    if (takes === 'one' && given.has(name) && !REPEATABLE.includes(name))
      throw illegalArgument(`${name} is given twice`);
    const nextFlag = words.findIndex((each) => LOOKS_LIKE_FLAG.test(each));
    const available = nextFlag < 0 ? words.length : nextFlag;
    const values =
      takes === 'nothing' ? ['true'] : words.splice(0, Math.min(available, takes === 'one' ? 1 : Infinity));
    if (values.length === 0 || values.some((value) => value.trim() === ''))
      throw illegalArgument(`${name} needs a value`);
    given.set(name, [...(given.get(name) ?? []), ...values]);
    previousFlag = name;
  }
  return given;
}

/** Unlike Hadoop, it takes generic options anywhere on the line. */
export function parseStreamingArguments(args: readonly string[]): StreamingArguments {
  const given = valuesByFlag(args);
  const inputs = given.get('-input');
  const output = given.get('-output')?.[0];
  if (!inputs) throw illegalArgument('Required argument: -input <name>');
  if (!output) throw illegalArgument('Required argument: -output');

  const variables = given.get('-cmdenv') ?? [];
  const malformed = variables.find((item) => item.indexOf('=') < 1);
  if (malformed) throw illegalArgument(`-cmdenv needs NAME=VALUE, but got "${malformed}"`);

  const genericOptions = Object.entries(FLAGS).flatMap(([name, { means }]) =>
    (given.get(name) ?? []).flatMap((value) => means?.(value) ?? []),
  );
  genericOptions.push(...define(settings.addedEnvironment, variables.map(encodeURIComponent).join(' ')));
  return { genericOptions, inputs, output };
}
