// Counts the matches of a regular expression; a second job then lists them, the commonest first.
import {
  Long,
  Text,
  defineJob,
  descending,
  sequenceFileInput,
  sequenceFileOutput,
  sum,
  type Main,
} from 'tusker';
import { badInput, wholeNumber } from './support/parameters.ts';
import { withScratch } from './support/scratch.ts';

const counts = { key: Text, value: Long };

/** Java lets any punctuation be escaped; JavaScript's Unicode mode needs it spelled by number. */
function compile(pattern: string): RegExp {
  const spelled = pattern.replace(
    /\\(\W)/gu,
    (_, mark: string) => `\\u{${mark.codePointAt(0)?.toString(16)}}`,
  );
  return new RegExp(spelled, 'gu');
}

export const search = defineJob((conf) => {
  const pattern = compile(conf.get('mapreduce.mapper.regex') ?? '');
  const group = wholeNumber('GROUP', conf.get('mapreduce.mapper.regexmapper..group') ?? '0', 0);
  return defineJob({
    name: 'grep-search',
    mapOutput: counts,
    outputFormat: sequenceFileOutput(),
    map(_offset, line, context) {
      for (const match of line.matchAll(pattern)) {
        if (group >= match.length) throw badInput(`The regular expression has no group ${group}`);
        if (match[group] !== undefined) context.write(match[group], 1);
      }
    },
    combine: sum,
    reduce: sum,
  });
});

export const sortByCount = defineJob({
  name: 'grep-sort',
  reducers: 1,
  inputFormat: sequenceFileInput(counts),
  mapOutput: { key: descending(Long), value: Text },
  map: (match, count, context) => context.write(count, match),
});

export const main: Main = async (driver) => {
  const [input, output, regex, group = '0'] = driver.args;
  const conf = { 'mapreduce.mapper.regex': regex, 'mapreduce.mapper.regexmapper..group': group };
  await withScratch(driver, output, async (scratch) => {
    await driver.run(search, { input, output: scratch, conf });
    await driver.run(sortByCount, { input: scratch, output });
  });
};
