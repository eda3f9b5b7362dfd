import { codecForPath } from '../../common/codecs/index.ts';
import type { Configuration } from '../../common/config/configuration.ts';
import { booleanSetting, sizeSetting } from '../../common/config/setting.ts';
import { errorKind } from '../../common/errors.ts';
import type { BlockLocation, FileStatus, FileSystem, ReadOptions } from '../../common/fs/file-system.ts';
import { glob, isGlob } from '../../common/fs/glob.ts';
import { baseName } from '../../common/fs/path.ts';
import { inBatches } from '../../common/in-batches.ts';
import type { JobContext, TaskContext } from '../api/context.ts';
import { FILE_INPUT_COUNTERS, fileSystemCounter } from '../api/counters.ts';
import type { FileSplit, SplitReason } from '../api/input-format.ts';
import { inputPaths, usesNewApi } from '../api/settings.ts';
import { requestedMaps } from './format-settings.ts';

const minSplitSize = sizeSetting('mapreduce.input.fileinputformat.split.minsize', 1);
const maxSplitSize = sizeSetting('mapreduce.input.fileinputformat.split.maxsize');
const readsRecursively = booleanSetting('mapreduce.input.fileinputformat.input.dir.recursive', false);

/** The last split of a file may be this much larger than the others, which saves a tiny task. */
const SPLIT_SLOP = 1.1;
const MAX_SPLITS = 1_000_000;

const invalidInput = errorKind('org.apache.hadoop.mapreduce.lib.input.InvalidInputException');

export interface InputFile {
  readonly uri: string;
  readonly fs: FileSystem;
  readonly status: FileStatus;
}

interface SplitSize {
  readonly size: number;
  readonly reason: SplitReason;
}

/** A comma separates paths, except inside a glob's braces or after a backslash. */
export function splitPathList(list: string): string[] {
  return (list.match(/(?:\\.|\{(?:[^{}]|\{[^{}]*\})*\}|[^,])+/g) ?? []).map((path) =>
    path.replaceAll('\\,', ','),
  );
}

/** `hadoop fs -put` writes under the suffix until the file is whole. */
const isVisible = ({ path }: FileStatus): boolean => !/^[_.]|\._COPYING_$/.test(baseName(path));

export async function listInputFiles({ conf, fileSystems }: JobContext): Promise<InputFile[]> {
  const locations = splitPathList(conf.get(inputPaths) ?? '');
  if (locations.length === 0) throw invalidInput('No input paths specified in job');
  const files: InputFile[] = [];

  async function add(fs: FileSystem, status: FileStatus, mayDescend: boolean): Promise<void> {
    const uri = fs.uri + status.path;
    if (!status.isDirectory) return void files.push({ uri, fs, status });
    if (!mayDescend) {
      throw invalidInput(`Not a file: ${uri}. To read inside it, add -D ${readsRecursively.key}=true`);
    }
    for (const child of await fs.list(status.path)) {
      if (isVisible(child)) await add(fs, child, conf.get(readsRecursively));
    }
  }

  for (const location of locations) {
    const { fs, path } = await fileSystems.resolve(location);
    const matches = await glob(fs, path);
    const visible = matches.filter(isVisible);
    if (visible.length === 0) throw invalidInput(explainNoMatch(fs.uri + path, matches.length > 0));
    for (const status of visible) await add(fs, status, true);
  }
  return files;
}

function explainNoMatch(uri: string, isHidden: boolean): string {
  if (isHidden)
    return `Input path ${uri} is hidden: jobs skip names that start with _ or a dot, or end in ._COPYING_`;
  return isGlob(uri) ? `Input Pattern ${uri} matches 0 files` : `Input path does not exist: ${uri}`;
}

/** Cuts each input file into splits of about a block. A compressed file is one split. */
export async function fileSplits(context: JobContext, { splittable = true } = {}): Promise<FileSplit[]> {
  const files = await listInputFiles(context);
  const splitSizeFor = splitSizeRule(context.conf, files);
  const sizeOf = ({ uri, status }: InputFile): SplitSize =>
    splittable && !codecForPath(uri)
      ? splitSizeFor(status.blockSize)
      : { size: Infinity, reason: 'unsplittable' };
  const count = files.reduce((sum, file) => sum + Math.ceil(file.status.length / sizeOf(file).size), 0);
  if (count > MAX_SPLITS) {
    throw invalidInput(`The input makes over ${MAX_SPLITS} splits: raise ${maxSplitSize.key}`);
  }
  return (await inBatches(files, (file) => splitFile(file, sizeOf(file)))).flat();
}

function splitSizeRule(conf: Configuration, files: InputFile[]): (blockSize: number) => SplitSize {
  const totalBytes = files.reduce((sum, { status }) => sum + status.length, 0);
  const least = Math.max(1, conf.get(minSplitSize));
  const most = conf.get(usesNewApi)
    ? (conf.get(maxSplitSize) ?? Infinity)
    : Math.floor(totalBytes / Math.max(1, conf.get(requestedMaps)));
  return (blockSize) => {
    const size = Math.max(least, Math.min(most, blockSize));
    if (size === blockSize) return { size, reason: 'blockSize' };
    return { size, reason: size !== most ? 'minSize' : conf.get(usesNewApi) ? 'maxSize' : 'mapCount' };
  };
}

function reasonForLast(start: number, length: number, { size, reason }: SplitSize): SplitReason {
  if (length === size || reason === 'unsplittable') return reason;
  return length > size ? 'slop' : start > 0 ? 'remainder' : 'smallFile';
}

async function splitFile({ uri, fs, status }: InputFile, rule: SplitSize): Promise<FileSplit[]> {
  const blocks = status.length > 0 ? await fs.blockLocations(status.path) : [];
  const splits: FileSplit[] = [];
  let start = 0;
  do {
    const left = status.length - start;
    const length = left / rule.size > SPLIT_SLOP ? rule.size : left;
    const reason = length < left ? rule.reason : reasonForLast(start, length, rule);
    splits.push({ path: uri, start, length, reason, hosts: hostsAt(blocks, start) });
    start += length;
  } while (start < status.length);
  return splits;
}

function hostsAt(blocks: BlockLocation[], position: number): readonly string[] {
  return blocks.find(({ offset, length }) => position < offset + length)?.hosts ?? [];
}

/** A file's bytes as they are stored, counted as the task's input. */
export async function openInput(
  context: TaskContext,
  uri: string,
  range?: ReadOptions,
): Promise<AsyncIterable<Buffer>> {
  const { fs, path } = await context.fileSystems.resolve(uri);
  const inputBytes = context.counter(FILE_INPUT_COUNTERS, 'BYTES_READ');
  const fileSystemBytes = context.counter(...fileSystemCounter(fs.uri, 'BYTES_READ'));
  async function* counted(): AsyncGenerator<Buffer> {
    for await (const chunk of (await fs.open(path, range)) as AsyncIterable<Buffer>) {
      inputBytes.increment(chunk.length);
      fileSystemBytes.increment(chunk.length);
      yield chunk;
    }
  }
  return counted();
}
