import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { QUICK_POLLING } from '../clusters/hadoop-tuning.ts';
import { java } from '../clusters/java.ts';
import { asOptions, tusker } from '../clusters/tusker.ts';
import { inputDirectory, sizeLabel, zipfText } from '../inputs.ts';
import { timed, type Row, type Trial } from '../row.ts';
import { digestParts } from './digest.ts';
import { wordCount } from './programs.ts';

/** With no daemons: Tusker's local mode, and Apache's local runner on every core. */
export const localWordCount: Row = {
  name: 'wordcount-local',
  unit: 's',
  targets: { hadoop: 5 },
  async prepare(bench) {
    const mebibytes = bench.scaled(512);
    const output = join(bench.scratch, 'output');
    const paths = [inputDirectory(zipfText, mebibytes), output];
    const options = asOptions({ 'mapreduce.job.reduces': 2, 'hadoop.tmp.dir': bench.scratch });
    const tuning = asOptions({
      ...QUICK_POLLING,
      'mapreduce.local.map.tasks.maximum': availableParallelism(),
      'mapreduce.local.reduce.tasks.maximum': availableParallelism(),
    });
    const [, ...command] = wordCount.tusker(['-jt', 'local', '-fs', 'local', ...options], paths);
    const [mainClass, ...args] = wordCount.hadoop([...options, ...tuning], paths);
    const trial =
      (run: () => Promise<unknown>): Trial =>
      async () => {
        const measurement = { value: await timed(run), outcome: await digestParts(`file://${output}`, true) };
        rmSync(output, { recursive: true });
        return measurement;
      };
    return {
      title: `WordCount in local mode, ${sizeLabel(mebibytes)}`,
      trials: { tusker: trial(() => tusker(command)), hadoop: trial(() => java(mainClass, args)) },
    };
  },
};
