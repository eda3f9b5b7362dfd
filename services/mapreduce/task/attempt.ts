import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Configuration } from '../../common/config/configuration.ts';
import { fileNotFound } from '../../common/errors.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import type { TaskContext } from '../api/context.ts';
import { Counters, fileSystemCounter, TASK_COUNTERS, type Counter } from '../api/counters.ts';
import type { FileSplit } from '../api/input-format.ts';
import type { Job, JobDefinition } from '../api/job.ts';
import { maxCounterGroups, maxCounters } from '../api/settings.ts';
import { attemptDirectory, taskIdOf } from './committer.ts';
import type { TaskCounterName } from './counter-names.ts';
import { Recorder } from './recorder.ts';
import { Reporter } from './reporter.ts';
import { mergeFactor } from './settings.ts';
import { IFileWriter } from './sort/ifile-writer.ts';
import { orderingOf } from './sort/key-order.ts';
import type { SortMemory } from './sort/map-buffer.ts';
import type { MergeOptions } from './sort/merge.ts';
import type { TaskSpec, Umbilical } from './umbilical.ts';

export interface TaskOptions {
  readonly spec: TaskSpec;
  readonly job: Job;
  /** What `planJob` returned, with the job's id. */
  readonly conf: Configuration;
  readonly fileSystems: FileSystems;
  readonly umbilical: Umbilical;
  /** Local. It holds the cache files under their link names. */
  readonly workDirectory: string;
  /** Local. A map leaves its output here, for the shuffle server. */
  readonly outputRoot: string;
  readonly shuffleKey: Buffer;
  readonly sortMemory?: SortMemory;
  readonly signal?: AbortSignal;
}

/** What the parts of a running task share. */
export class Attempt {
  readonly spec: TaskSpec;
  readonly umbilical: Umbilical;
  readonly outputRoot: string;
  readonly shuffleKey: Buffer;
  readonly sortMemory: SortMemory;
  readonly definition: JobDefinition;
  readonly context: TaskContext;
  readonly reporter: Reporter;
  readonly recorder: Recorder;
  readonly scratchDirectory: string;
  private scratchFiles = 0;

  constructor(options: TaskOptions, signal: AbortSignal) {
    const { spec, fileSystems, workDirectory } = options;
    const conf = taskConfiguration(options.conf, spec);
    const counters = new Counters({ counters: conf.get(maxCounters), groups: conf.get(maxCounterGroups) });
    this.spec = spec;
    this.umbilical = options.umbilical;
    this.outputRoot = options.outputRoot;
    this.shuffleKey = options.shuffleKey;
    this.sortMemory = options.sortMemory ?? {};
    this.scratchDirectory = join(options.outputRoot, spec.attemptId, 'scratch');
    this.definition = options.job.define(conf);
    this.recorder = new Recorder(spec.partition, this.definition.mapOutput);
    this.reporter = new Reporter(
      options.umbilical,
      counters,
      this.recorder,
      spec.kind === 'map' ? 'map' : 'shuffle',
    );
    this.context = {
      conf,
      fileSystems,
      workDirectory,
      signal,
      attemptId: spec.attemptId,
      kind: spec.kind,
      partition: spec.partition,
      split: spec.split,
      counter: (group, name) => counters.get(group, name),
      setStatus: (text) => this.reporter.setStatus(text),
      progress: () => this.reporter.beat(),
      cacheFile(name) {
        const path = join(workDirectory, name);
        if (existsSync(path)) return path;
        throw fileNotFound(`No cache file is named ${name}: ship it with -files or -archives`);
      },
    };
  }

  taskCounter(name: TaskCounterName): Counter {
    return this.context.counter(TASK_COUNTERS, name);
  }

  newScratchPath(): string {
    return join(this.scratchDirectory, String(this.scratchFiles++));
  }

  spilled(records: number, bytes: number): void {
    this.taskCounter('SPILLED_RECORDS').increment(records);
    this.context.counter(...fileSystemCounter('file:', 'BYTES_WRITTEN')).increment(bytes);
    this.reporter.beat();
  }

  mergeOptions(): MergeOptions {
    const { sortBy, mapOutput } = this.definition;
    return {
      ordering: orderingOf(sortBy ?? mapOutput.key, mapOutput.key),
      factor: this.context.conf.get(mergeFactor),
      newFile: () => new IFileWriter(this.newScratchPath(), this),
    };
  }
}

/** Adds the keys by which Hadoop tells a task about itself. */
function taskConfiguration(jobConf: Configuration, spec: TaskSpec): Configuration {
  const conf = jobConf.with({
    'mapreduce.task.attempt.id': spec.attemptId,
    'mapreduce.task.id': taskIdOf(spec.attemptId),
    'mapreduce.task.ismap': spec.kind === 'map',
    'mapreduce.task.partition': spec.partition,
  });
  const directory = attemptDirectory(conf, spec.attemptId);
  if (directory) conf.set('mapreduce.task.output.dir', directory);
  const { path, start, length } = (spec.split ?? {}) as Partial<FileSplit>;
  if (path === undefined || start === undefined || length === undefined) return conf;
  return conf
    .set('mapreduce.map.input.file', path)
    .set('mapreduce.map.input.start', start)
    .set('mapreduce.map.input.length', length);
}
