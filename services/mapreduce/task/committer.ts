import type { Configuration } from '../../common/config/configuration.ts';
import { directoryNotEmpty, errorKind, fileAlreadyExists, fileNotFound } from '../../common/errors.ts';
import type { FileSystem, FileWriter } from '../../common/fs/file-system.ts';
import { baseName, childPath, parentPath } from '../../common/fs/path.ts';
import { writeWhole } from '../../common/fs/whole-file.ts';
import { inBatches } from '../../common/in-batches.ts';
import type { JobContext, TaskContext } from '../api/context.ts';
import { jobId, outputDirectory } from '../api/settings.ts';

// An attempt writes in OUT/_temporary/JOB/_temporary/ATTEMPT, and commits by renaming that directory to
// OUT/_temporary/JOB/TASK. Only the client's setup creates parents, so once OUT/_temporary has gone, a
// stale attempt or master can neither write nor commit.

const TEMPORARY = '_temporary';
const SUCCESS = '_SUCCESS';

/** A task keeps its files side by side, with the slashes in their names escaped until the job commits. */
const flattened = (name: string): string => name.replace(/[%/]/g, encodeURIComponent);
const unflattened = (name: string): string => name.replace(/%2[5F]/g, decodeURIComponent);

const outputExists = errorKind('org.apache.hadoop.mapred.FileAlreadyExistsException');

interface Layout {
  readonly fs: FileSystem;
  readonly output: string;
  readonly temporary: string;
  /** This job's directory in `temporary`. */
  readonly pending: string;
  /** Where the commit moves `pending`: beside the output, which it is about to replace. */
  readonly staging: string;
}

async function layoutOf({ conf, fileSystems }: JobContext): Promise<Layout | undefined> {
  const location = conf.get(outputDirectory);
  if (!location) return undefined;
  const { fs, path: output } = await fileSystems.resolve(location);
  const temporary = childPath(output, TEMPORARY);
  const id = conf.get(jobId);
  const staging = childPath(parentPath(output), `${TEMPORARY}_${id}`);
  return { fs, output, temporary, pending: childPath(temporary, id), staging };
}

export function taskIdOf(attemptId: string): string {
  return attemptId.replace(/^attempt_(.*)_\d+$/, 'task_$1');
}

export function attemptDirectory(conf: Configuration, attemptId: string): string | undefined {
  const output = conf.get(outputDirectory);
  return output && childPath(output, [TEMPORARY, conf.get(jobId), TEMPORARY, attemptId].join('/'));
}

const refuseOutput = ({ fs, output }: Layout): Error =>
  outputExists(`Output directory ${fs.uri}${output} already exists`);

export async function checkOutputIsNew(context: JobContext): Promise<void> {
  const layout = await layoutOf(context);
  if (layout && (await layout.fs.status(layout.output))) throw refuseOutput(layout);
}

/** Claims the output directory, before any master or task of the job exists. */
export async function setupJob(context: JobContext): Promise<void> {
  const layout = await layoutOf(context);
  if (!layout) return;
  const { fs, output, temporary, pending } = layout;
  await fs.mkdirs(childPath(pending, TEMPORARY));
  const listings = await Promise.all([fs.list(output), fs.list(temporary)]);
  if (listings.every((entries) => entries.length === 1)) return;
  await abortJob(context);
  throw refuseOutput(layout);
}

/** Publishes every part file and `_SUCCESS` by one rename. After a crash at any step, call it again. */
export async function commitJob(context: JobContext): Promise<void> {
  const layout = await layoutOf(context);
  if (!layout) return;
  const { fs, output, temporary, pending, staging } = layout;
  await fs.rename(pending, staging).catch(unless(fileNotFound, fileAlreadyExists));
  if (!(await fs.status(childPath(output, SUCCESS)))) {
    const gathered = await gatherTaskFiles(fs, staging);
    await fs.delete(temporary);
    await fs.rename(gathered, output, { overwrite: true });
  }
  await fs.delete(staging, { recursive: true });
}

async function gatherTaskFiles(fs: FileSystem, staging: string): Promise<string> {
  const tasks = (await fs.list(staging)).filter(({ path }) => baseName(path).startsWith('task_'));
  const gathered = childPath(staging, 'output');
  async function makeParents(path: string): Promise<void> {
    if (parentPath(path) === gathered) return;
    await makeParents(parentPath(path));
    await fs.mkdirs(parentPath(path), undefined, { createParent: false });
  }
  await fs.mkdirs(gathered, undefined, { createParent: false });
  await writeWhole(fs, childPath(gathered, SUCCESS), '', { overwrite: true, createParent: false });
  await inBatches(tasks, async (task) => {
    for (const { path } of await fs.list(task.path)) {
      const target = childPath(gathered, unflattened(baseName(path)));
      await makeParents(target);
      await fs.rename(path, target);
    }
  });
  return gathered;
}

/** Leaves no output directory, so the same command can be run again. What is not this job's is kept. */
export async function abortJob(context: JobContext): Promise<void> {
  const layout = await layoutOf(context);
  if (!layout) return;
  const { fs, output, temporary, pending, staging } = layout;
  for (const own of [pending, staging]) await fs.delete(own, { recursive: true });
  for (const shared of [temporary, output]) {
    if ((await fs.status(shared))?.isDirectory) await fs.delete(shared).catch(unless(directoryNotEmpty));
  }
}

function unless(...kinds: { is(error: unknown): boolean }[]): (error: unknown) => void {
  return (error) => {
    if (!kinds.some((kind) => kind.is(error))) throw error;
  };
}

/** The files of one attempt. */
export class AttemptFiles {
  private constructor(
    readonly fs: FileSystem,
    private readonly directory: string,
    private readonly committed: string,
  ) {}

  static async create(context: TaskContext): Promise<AttemptFiles> {
    const files = await AttemptFiles.locate(context);
    if (!files) throw fileNotFound('The job has no output directory to write files in');
    await files.fs.mkdirs(files.directory, undefined, { createParent: false });
    return files;
  }

  /** For an attempt that made no file through Tusker, whose own code may still have written in its directory. */
  static async find(context: TaskContext): Promise<AttemptFiles | undefined> {
    const files = await AttemptFiles.locate(context);
    return (await files?.fs.status(files.directory)) && files;
  }

  private static async locate(context: TaskContext): Promise<AttemptFiles | undefined> {
    const layout = await layoutOf(context);
    if (!layout) return undefined;
    const { fs, pending } = layout;
    const directory = childPath(pending, `${TEMPORARY}/${context.attemptId}`);
    return new AttemptFiles(fs, directory, childPath(pending, taskIdOf(context.attemptId)));
  }

  createFile(name: string): Promise<FileWriter> {
    return this.fs.create(childPath(this.directory, flattened(name)), { createParent: false });
  }

  /** An earlier attempt may have committed, and died before it could say so. Its output is as good. */
  async commit(): Promise<void> {
    await this.fs.rename(this.directory, this.committed).catch(unless(fileAlreadyExists));
  }

  async discard(): Promise<void> {
    await this.fs.delete(this.directory, { recursive: true });
  }
}
