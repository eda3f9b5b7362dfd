import { basename } from 'node:path';
import type { Bench } from '../bench.ts';
import type { Cluster } from '../clusters/cluster.ts';
import { asOptions, tusker } from '../clusters/tusker.ts';
import { timed, type Measurement, type Race, type Side, type Trial } from '../row.ts';
import { digestParts } from './digest.ts';
import type { Program } from './programs.ts';
import { packJar, SPARK_APIS, sourcesIn, sparkSession } from './spark.ts';

const [INPUTS, OUTPUTS] = ['/bench/in', '/bench/out'];

/** More than a first run spends on loading and compiling, which could make the faster API look the slower. */
const WARMING_SECONDS = 10;

export interface JobRun {
  readonly program: Program;
  /** Local directories. */
  readonly inputs: string[];
  readonly reducers: number;
}

type Run = (paths: string[]) => Promise<unknown>;

/** Copying and checking are not timed, so both sides use the shell that starts sooner. */
const shell = (...args: string[]) => tusker(['hadoop', 'fs', '-Ddfs.replication=2', ...args]);

/** The trials of one job. Spark works on Apache's HDFS. */
export async function raceJob(bench: Bench, job: JobRun, sides: Side[]): Promise<Omit<Race, 'title'>> {
  const { program, inputs, reducers } = job;
  const options = asOptions({ 'mapreduce.job.reduces': reducers });
  const loaded = new Set<Cluster>();

  async function withInputs<C extends Cluster>(cluster: C): Promise<C> {
    if (loaded.has(cluster)) return cluster;
    loaded.add(cluster);
    await shell('-mkdir', '-p', cluster.hdfs + INPUTS);
    await shell('-put', ...inputs, cluster.hdfs + INPUTS);
    return cluster;
  }

  async function measure({ hdfs }: Cluster, run: Run): Promise<Measurement> {
    const output = `${hdfs}${OUTPUTS}/result`;
    const value = await timed(() =>
      run([...inputs.map((input) => `${hdfs}${INPUTS}/${basename(input)}`), output]),
    );
    const outcome = await digestParts(output, program.sorts);
    await shell('-rm', '-r', '-skipTrash', hdfs + OUTPUTS);
    return { value, outcome };
  }

  const trialOf: Record<Side, () => Promise<Trial>> = {
    async tusker() {
      const cluster = await withInputs(await bench.cluster('tusker'));
      return () => measure(cluster, (paths) => cluster.command(...program.tusker(options, paths)));
    },
    async hadoop() {
      const cluster = await withInputs(await bench.cluster('hadoop'));
      const jar = await bench.once('jobs', async () =>
        packJar(await bench.javaClasses(...sourcesIn('hadoop'))),
      );
      return () =>
        measure(cluster, (paths) => {
          const [mainClass, ...args] = program.hadoop(options, paths);
          return cluster.java(mainClass, args, { classpath: [jar] });
        });
    },
    async spark() {
      const cluster = await withInputs(await bench.cluster('hadoop'));
      const ask = await sparkSession(bench);
      const trial = async (api: string) => ({
        ...(await measure(cluster, (paths) => ask(api, program.spark, reducers, ...paths))),
        note: api,
      });
      const api = await bench.once(`spark ${program.spark}`, () => warmUp(trial));
      return () => trial(api);
    },
  };

  const finish = () =>
    Promise.all([...loaded].map(({ hdfs }) => shell('-rm', '-r', '-f', '-skipTrash', `${hdfs}/bench`)));
  const trials: Race['trials'] = {};
  try {
    for (const side of sides) if (bench.sides.includes(side)) trials[side] = await trialOf[side]();
  } catch (error) {
    await finish();
    throw error;
  }
  return { trials, finish };
}

/** Runs the job on each of Spark's APIs, and names the faster. */
async function warmUp(trial: (api: string) => Promise<Measurement>): Promise<string> {
  const cold = await tryEachApi(trial);
  const isClear = cold[1].value - cold[0].value > WARMING_SECONDS;
  return (isClear ? cold : await tryEachApi(trial))[0].note;
}

/** The fastest comes first. */
async function tryEachApi(trial: (api: string) => Promise<Measurement>): Promise<Measurement[]> {
  const runs: Measurement[] = [];
  for (const api of SPARK_APIS) runs.push(await trial(api));
  console.error(
    `  warming Spark: ${runs.map(({ note, value }) => `${note} ${value.toFixed(1)} s`).join(', ')}`,
  );
  if (runs.some(({ outcome }) => outcome !== runs[0].outcome)) throw new Error("Spark's APIs disagree");
  return runs.sort((a, b) => a.value - b.value);
}
