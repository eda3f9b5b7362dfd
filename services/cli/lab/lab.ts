/** What a lab's `lab.ts` is written against. */
import type { CreateOptions, FileSystem } from '../../common/fs/file-system.ts';
import type { JobRecord } from '../../mapreduce/history/job-record.ts';

export const LANGUAGES = ['en', 'zh'] as const;
export type Language = (typeof LANGUAGES)[number];

/** English stands in for missing Chinese. */
export interface Words {
  readonly en: string;
  readonly zh?: string;
}

/** A name is relative to the lab's directory: in HDFS, or for the `Local` methods on the student's disk. */
export interface Workbench {
  readonly fs: FileSystem;
  /** The absolute path in `fs`. */
  path(name: string): string;
  put(name: string, text: string, options?: CreateOptions): Promise<void>;
  /** Leaves a file that is there already, which the student may have edited. */
  putLocal(name: string, text: string): void;
  read(name: string): Promise<string>;
  readLocal(name: string): string;
  /** The lines of each part file of a job's output. Rejects unless the job succeeded. */
  parts(directory: string): Promise<string[][]>;
  /** Rejects with the first difference, unless a job wrote just these lines, in any order. */
  expectOutput(directory: string, expected: readonly string[]): Promise<void>;
  /** What follows `key =` in answers.txt. Throws if that is blank. */
  answer(key: string): string;
  /** The student's jobs of that name since the lab was set up, oldest first. */
  jobs(name: string): Promise<JobRecord[]>;
  /** Their hosts' names. */
  dataNodes(state: 'LIVE' | 'DEAD'): Promise<string[]>;
  /** Runs bash with the cluster's commands on the PATH, and gives its output. Rejects if it fails. */
  shell(script: string): Promise<string>;
}

export interface LabCheck<Facts> {
  /** For graders. */
  readonly id: string;
  readonly title: Words;
  /** Shown while the check fails. */
  readonly hint: Words;
  /** It fails by giving false, or by throwing an error whose message the student sees. */
  verify(bench: Workbench, facts: Facts): boolean | void | Promise<boolean | void>;
}

export interface Lab<Facts = void> {
  readonly title: Words;
  /** What it returns is kept as JSON, for the checks. */
  setUp?(bench: Workbench): Facts | Promise<Facts>;
  /** On a reset, undoes what the lab did to the cluster outside its own directory. */
  restore?(bench: Workbench): Promise<unknown>;
  readonly checks: readonly LabCheck<Facts>[];
}

export function inLanguage(words: Words, language: Language): string {
  return words[language] ?? words.en;
}
