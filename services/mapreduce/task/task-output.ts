import { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { illegalArgument, ioError } from '../../common/errors.ts';
import type { Context, Emitter } from '../api/context.ts';
import { FILE_OUTPUT_COUNTERS, fileSystemCounter } from '../api/counters.ts';
import type { JobDefinition } from '../api/job.ts';
import type { NamedOutput, OutputFormat, RecordTypes } from '../api/output-format.ts';
import { usesNewApi } from '../api/settings.ts';
import { textOutput } from '../formats/text-output.ts';
import type { Attempt } from './attempt.ts';
import { AttemptFiles } from './committer.ts';
import { OutputSink } from './output-sink.ts';

const MAX_NAMED_OUTPUTS = 1000;

/** A relative path with no hidden or empty step. */
const OUTPUT_NAME = /^(?!part$)[^/_.:][^/:]*(\/[^/_.:][^/:]*)*$/;

export function outputFormatOf(definition: JobDefinition): OutputFormat {
  return definition.outputFormat ?? textOutput();
}

/** Everything that a task writes as job output, and its commit. */
export class TaskOutput {
  /** A batch is ready, so the task should `flush` as soon as it can wait. */
  isFull = false;
  private readonly sinks = new Map<string, OutputSink>();
  private readonly streams: Writable[] = [];
  private files: AttemptFiles | undefined;
  private flushed = Promise.resolve();

  constructor(private readonly attempt: Attempt) {}

  /** What user code is handed, with `write` as its main output. */
  contextFor(write: Emitter<unknown, unknown>['write']): Context<unknown, unknown> {
    return {
      ...this.attempt.context,
      write,
      output: (output) => this.named(output as NamedOutput<unknown, unknown>),
      flush: () => this.flush(),
    };
  }

  /** Opens the part file at once, so that a task with no records still leaves one. */
  async openMain(types: RecordTypes<unknown, unknown>): Promise<OutputSink> {
    const sink = this.addSink('part', types, outputFormatOf(this.attempt.definition));
    await this.flush();
    return sink;
  }

  flush(): Promise<void> {
    return (this.flushed = this.flushed.then(async () => {
      this.isFull = false;
      for (const sink of this.sinks.values()) await sink.flush();
      this.attempt.context.signal.throwIfAborted();
    }));
  }

  async commit(): Promise<void> {
    await this.flush();
    this.files ??= await AttemptFiles.find(this.attempt.context);
    if (this.sinks.size === 0 && !this.files) return;
    for (const { writer } of this.sinks.values()) await writer?.close();
    // A format that left its file open would otherwise commit a part of it.
    await Promise.all(this.streams.map((stream) => finished(stream.writableEnded ? stream : stream.end())));
    if (!(await this.attempt.umbilical.canCommit())) {
      throw ioError(
        `${this.attempt.spec.attemptId} may not commit: another attempt has, or the job has ended`,
      );
    }
    await this.files?.commit();
    for (const { writer } of this.sinks.values()) await writer?.commit?.();
  }

  /** Does what it can: the job's own commit or abort removes whatever is left. */
  async abort(): Promise<void> {
    for (const stream of this.streams) stream.destroy();
    const aborts = [...this.sinks.values()].map(async ({ writer }) => writer?.abort?.());
    await Promise.allSettled([...aborts, this.files?.discard()]);
  }

  private named(output: NamedOutput<unknown, unknown>): Emitter<unknown, unknown> {
    const { name, key, value } = output;
    const sink = (name !== 'part' && this.sinks.get(name)) || this.addNamed(output);
    if (sink.types.key.className !== key.className || sink.types.value.className !== value.className) {
      throw illegalArgument(`The output "${name}" is already in use with other types`);
    }
    return { write: (key, value) => sink.write(key, value) };
  }

  private addNamed(output: NamedOutput<unknown, unknown>): OutputSink {
    if (!OUTPUT_NAME.test(output.name)) {
      throw illegalArgument(
        `"${output.name}" cannot name an output: it must not be "part" or hold a colon, and no step of its path may be empty or start with _ or a dot`,
      );
    }
    if (this.sinks.size > MAX_NAMED_OUTPUTS) {
      throw illegalArgument(`A task can write to at most ${MAX_NAMED_OUTPUTS} named outputs`);
    }
    return this.addSink(output.name, output, output.format ?? textOutput());
  }

  private addSink(name: string, types: RecordTypes<unknown, unknown>, format: OutputFormat): OutputSink {
    const { context: task } = this.attempt;
    const isPlain = name === 'part' && !task.conf.get(usesNewApi);
    const fileName = `${name}-${isPlain ? '' : `${task.kind[0]}-`}${String(task.partition).padStart(5, '0')}`;
    const createFile = (extension = ''): Promise<Writable> => this.createFile(fileName + extension);
    const sink = new OutputSink(
      this.attempt,
      types,
      () => format.open({ task, types, createFile }),
      () => (this.isFull = true),
    );
    this.sinks.set(name, sink);
    return sink;
  }

  private async createFile(name: string): Promise<Writable> {
    const { context } = this.attempt;
    this.files ??= await AttemptFiles.create(context);
    const file = await this.files.createFile(name);
    const outputBytes = context.counter(FILE_OUTPUT_COUNTERS, 'BYTES_WRITTEN');
    const fileSystemBytes = context.counter(...fileSystemCounter(this.files.fs.uri, 'BYTES_WRITTEN'));
    const counted = new Writable({
      write(chunk: Buffer, _encoding, done) {
        outputBytes.increment(chunk.length);
        fileSystemBytes.increment(chunk.length);
        file.write(chunk, done);
      },
      final: (done) => void finished(file.end()).then(() => done(), done),
      destroy(error, done) {
        file.destroy();
        done(error);
      },
    });
    file.on('error', (error) => counted.destroy(error));
    // The error is kept in the stream, where the commit finds it.
    this.streams.push(counted.on('error', () => undefined));
    return counted;
  }
}
