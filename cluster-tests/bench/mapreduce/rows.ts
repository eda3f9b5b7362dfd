import * as inputs from '../inputs.ts';
import { inputDirectory, sizeLabel, type Input } from '../inputs.ts';
import { PEERS, type Row } from '../row.ts';
import { localWordCount } from './local-runner.ts';
import * as programs from './programs.ts';
import { raceJob } from './race-job.ts';

interface JobRow {
  readonly title: string;
  readonly program: programs.Program;
  readonly input: Input;
  readonly mebibytes: number;
  /** The peers to race, each with its target if there is one. */
  readonly targets: Row['targets'];
  readonly files?: number;
  readonly reducers?: number;
  /** Read before `input`, as a share of its size. */
  readonly smallerInput?: [Input, number];
}

function jobRow(name: string, row: JobRow): Row {
  const { title, program, input, targets, smallerInput, reducers = 2 } = row;
  return {
    name,
    unit: 's',
    targets,
    async prepare(bench) {
      const mebibytes = Math.min(bench.scaled(row.mebibytes), row.mebibytes * Math.ceil(bench.scale));
      const directories = [inputDirectory(input, mebibytes, { files: row.files && bench.scaled(row.files) })];
      if (smallerInput) directories.unshift(inputDirectory(smallerInput[0], mebibytes * smallerInput[1]));
      const peers = PEERS.filter((peer) => peer in targets);
      const race = await raceJob(bench, { program, inputs: directories, reducers }, ['tusker', ...peers]);
      return { ...race, title: `${title}, ${sizeLabel(mebibytes)}` };
    },
  };
}

const wordCount = { title: 'WordCount', program: programs.wordCount, input: inputs.zipfText };
const teraSort = { title: 'TeraSort', program: programs.teraSort, input: inputs.records };
const textbook = { targets: { hadoop: 4, spark: 1 } };

export const JOB_ROWS: Row[] = [
  localWordCount,
  jobRow('wordcount', { ...wordCount, mebibytes: 1024, targets: { hadoop: 10, spark: 2 } }),
  jobRow('terasort', { ...teraSort, mebibytes: 1024, targets: { hadoop: 4, spark: 2 } }),
  jobRow('terasort-5g', { ...teraSort, mebibytes: 5120, targets: { hadoop: 4, spark: 2 } }),
  jobRow('join', {
    ...textbook,
    title: 'Join',
    program: programs.joinTables,
    input: inputs.orders,
    smallerInput: [inputs.customers, 1 / inputs.ORDERS_PER_CUSTOMER_BYTE],
    mebibytes: 256,
  }),
  jobRow('inverted-index', {
    ...textbook,
    title: 'Inverted index',
    program: programs.invertedIndex,
    input: inputs.documents,
    mebibytes: 256,
  }),
  jobRow('secondary-sort', {
    ...textbook,
    title: 'Secondary sort',
    program: programs.secondarySort,
    input: inputs.readings,
    mebibytes: 256,
  }),
  jobRow('pagerank', {
    ...textbook,
    title: 'Five rounds of PageRank',
    program: programs.pageRank,
    input: inputs.pages,
    mebibytes: 64,
    files: 2,
  }),
  jobRow('streaming', {
    ...wordCount,
    title: 'Python Streaming WordCount',
    program: programs.streamingWordCount,
    mebibytes: 128,
    files: 2,
    targets: { hadoop: 2 },
  }),
  jobRow('tiny', {
    ...wordCount,
    title: 'A tiny job',
    mebibytes: 1 / 1024,
    reducers: 1,
    targets: { hadoop: 20 },
  }),
];

/** Spark checks these results: Hadoop would start a JVM for each of the 10,000 files. */
function unusual(name: string, title: string, changes: Partial<JobRow>): Row {
  const targets = { spark: undefined };
  return jobRow(name, { ...wordCount, title: `WordCount, ${title}`, mebibytes: 256, targets, ...changes });
}

export const UNUSUAL_ROWS: Row[] = [
  unusual('chinese', 'Chinese text', { input: inputs.chineseText }),
  unusual('distinct-keys', 'every key distinct', { input: inputs.distinctWords }),
  unusual('long-prefixes', 'a long common prefix', { input: inputs.longPrefixes }),
  unusual('hot-key', 'one hot key', { input: inputs.oneHotWord }),
  unusual('many-files', '10,000 files', { files: 10_000, mebibytes: 64 }),
  unusual('many-reducers', '200 reducers', { reducers: 200 }),
];
