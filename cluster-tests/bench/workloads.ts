import * as inputs from './inputs.ts';

/** One piece of work, which every contender must do with the same result. */
export interface Workload {
  readonly input: inputs.Input;
  readonly mebibytes: number;
  readonly reducers: number;
  /** A file in jobs/. */
  readonly tuskerJob: string;
  /** One of Hadoop's examples, or a class in jobs/. */
  readonly hadoopClass: string;
}

const wordCount = {
  reducers: 2,
  tuskerJob: 'wordcount.ts',
  hadoopClass: 'org.apache.hadoop.examples.WordCount',
};

export const WORKLOADS: Record<string, Workload> = {
  wordcount: { ...wordCount, input: inputs.zipfText, mebibytes: 512 },
  sort: {
    input: inputs.records,
    mebibytes: 1024,
    reducers: 2,
    tuskerJob: 'sort.ts',
    hadoopClass: 'SortLines',
  },
  chinese: { ...wordCount, input: inputs.chineseText, mebibytes: 256 },
  'distinct-keys': { ...wordCount, input: inputs.distinctWords, mebibytes: 256 },
  'long-prefixes': { ...wordCount, input: inputs.longPrefixes, mebibytes: 256 },
  'hot-key': { ...wordCount, input: inputs.oneHotWord, mebibytes: 256 },
  '200-reducers': { ...wordCount, input: inputs.zipfText, mebibytes: 256, reducers: 200 },
};
