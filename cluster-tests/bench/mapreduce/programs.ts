import { join, resolve } from 'node:path';

export const PROGRAMS = resolve('cluster-tests/bench/mapreduce');

/** One job on each side. `options` are `-D` settings, and `paths` the inputs and then the output. */
export interface Program {
  /** The command line. */
  tusker(options: string[], paths: string[]): string[];
  /** The main class and its arguments. */
  hadoop(options: string[], paths: string[]): string[];
  /** A method of both SqlJobs and RddJobs. */
  readonly spark?: string;
  /** Whether the order of the output's lines is part of the result. */
  readonly sorts?: boolean;
}

const startingWith =
  (...words: string[]) =>
  (options: string[], paths: string[]) => [...words, ...options, ...paths];

function program(file: string, mainClass: string, spark: string): Program {
  const tusker = startingWith('tusker', 'run', join(PROGRAMS, 'tusker', file));
  return { tusker, hadoop: startingWith(mainClass), spark };
}

export const wordCount = program('wordcount.ts', 'org.apache.hadoop.examples.WordCount', 'wordCount');
export const joinTables = program('join.ts', 'Join', 'join');
export const invertedIndex = program('inverted-index.ts', 'InvertedIndex', 'invertedIndex');
export const secondarySort = program('secondary-sort.ts', 'SecondarySort', 'secondarySort');
export const pageRank = program('pagerank.ts', 'PageRank', 'pageRank');

export const teraSort: Program = {
  tusker: startingWith('tusker', 'example', 'terasort'),
  // Apache's keeps one replica of its output unless it is told.
  hadoop: startingWith(
    'org.apache.hadoop.examples.terasort.TeraSort',
    '-Dmapreduce.terasort.output.replication=2',
  ),
  spark: 'teraSort',
  sorts: true,
};

function streamingArguments(options: string[], [input, output]: string[]): string[] {
  const files = ['mapper.py', 'reducer.py'].map((name) => join(PROGRAMS, 'streaming', name));
  const scripts = ['-mapper', 'python3 mapper.py', '-reducer', 'python3 reducer.py'];
  return [...options, '-files', files.join(), ...scripts, '-input', input, '-output', output];
}

export const streamingWordCount: Program = {
  tusker: (options, paths) => ['mapred', 'streaming', ...streamingArguments(options, paths)],
  hadoop: (options, paths) => [
    'org.apache.hadoop.streaming.HadoopStreaming',
    ...streamingArguments(options, paths),
  ],
};
