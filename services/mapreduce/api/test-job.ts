import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { Configuration, type ConfigurationValues } from '../../common/config/configuration.ts';
import { defaultFileSystem } from '../../common/config/core-settings.ts';
import { FileSystems } from '../../common/fs/file-systems.ts';
import { openLocal } from '../../common/fs/local-file-system.ts';
import { systemPlatform } from '../../common/platform/system-platform.ts';
import { currentUser } from '../../common/user.ts';
import { DataInput } from '../../common/writables/index.ts';
import { runInProcess } from '../task/in-process.ts';
import { outputFormatOf } from '../task/task-output.ts';
import type { CounterValues } from './counters.ts';
import type { InputFormat } from './input-format.ts';
import type { Job, JobDefinition } from './job.ts';
import type { OutputFormat, RecordCursor } from './output-format.ts';
import { inputPaths, outputDirectory } from './settings.ts';

type Content = string | Uint8Array;
type Pair = readonly [key: unknown, value: unknown];

/** A file's content, several files by name, or records that go straight to the map. */
export type TestInput = Content | Readonly<Record<string, Content>> | readonly Pair[];

export interface TestOptions {
  readonly conf?: ConfigurationValues;
  /** The content of each file in the DistributedCache, by its name. */
  readonly cacheFiles?: Readonly<Record<string, Content>>;
}

export interface TestResult {
  /** What the job wrote, part after part. */
  readonly records: Pair[];
  /** The files of the output directory, as text, by name. */
  readonly files: Record<string, string>;
  readonly counters: CounterValues;
}

/** Runs a job on input given in memory, in this process, on the same runtime that a cluster uses. */
export async function testJob(job: Job, input: TestInput, options: TestOptions = {}): Promise<TestResult> {
  const root = await mkdtemp(join(tmpdir(), 'tusker-test-'));
  const [work, output] = [join(root, 'work'), join(root, 'output')];
  const conf = new Configuration(options.conf)
    .set(defaultFileSystem, 'file:///')
    .set(outputDirectory, output);
  const context = { conf, platform: systemPlatform, user: currentUser() };
  const fileSystems = new FileSystems(new Map([['file', openLocal]]), context);
  const records: Pair[] = [];
  const define = (conf: Configuration): JobDefinition => {
    const definition = job.define(conf);
    return {
      ...definition,
      inputFormat: isRecords(input) ? recordsInput(input) : definition.inputFormat,
      outputFormat: recording(definition, records),
    };
  };
  try {
    await writeFiles(work, options.cacheFiles ?? {});
    if (!isRecords(input)) {
      const files = typeof input === 'string' || input instanceof Uint8Array ? { input } : input;
      conf.set(inputPaths, (await writeFiles(join(root, 'input'), files)).join(','));
    }
    const counters = await runInProcess({ define }, { conf, fileSystems }, work);
    return { records, counters, files: await readFiles(output) };
  } finally {
    await fileSystems.close();
    await rm(root, { recursive: true, force: true });
  }
}

function isRecords(input: TestInput): input is readonly Pair[] {
  return Array.isArray(input);
}

function recordsInput(records: readonly Pair[]): InputFormat<unknown, unknown> {
  return {
    splits: () => Promise.resolve([{ length: records.length, hosts: [] }]),
    read: () => [{ progress: 1, forEach: (visit) => records.forEach(([key, value]) => visit(key, value)) }],
  };
}

/** The job's own output format, with each record noted on its way there. */
function recording(definition: JobDefinition, seen: Pair[]): OutputFormat {
  const format = outputFormatOf(definition);
  return {
    ...format,
    async open(context) {
      const writer = await format.open(context);
      const read = (side: 'key' | 'value', records: RecordCursor): unknown => {
        const { bytes, position, end } = records[side];
        return context.types[side].read(new DataInput(Buffer.from(bytes.subarray(position, end))));
      };
      const noting = (records: RecordCursor): RecordCursor => ({
        key: records.key,
        value: records.value,
        next: () => records.next() && seen.push([read('key', records), read('value', records)]) > 0,
      });
      return {
        write: (records) => writer.write(noting(records)),
        close: () => writer.close(),
        commit: () => writer.commit?.(),
        abort: () => writer.abort?.(),
      };
    },
  };
}

async function writeFiles(directory: string, files: Readonly<Record<string, Content>>): Promise<string[]> {
  await mkdir(directory);
  for (const [name, content] of Object.entries(files)) await writeFile(join(directory, name), content);
  return Object.keys(files).map((name) => join(directory, name));
}

async function readFiles(directory: string): Promise<Record<string, string>> {
  const files: Record<string, string> = {};
  for (const entry of await readdir(directory, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile()) files[relative(directory, path)] = await readFile(path, 'utf8');
  }
  return files;
}
