/** Runs WordCount on a text whose counts are known. */
import type { FileSystem } from '../../../common/fs/file-system.ts';
import { readWhole, writeWhole } from '../../../common/fs/whole-file.ts';
import { randomInt, type Random } from '../../../common/platform/random.ts';
import { lastLine } from '../../log-files.ts';
import type { RunResult } from '../../run-command.ts';

const WORDS_PER_FILE = 20_000;
const VOCABULARY = 500;

export interface CountedText {
  readonly directory: string;
  /** The lines of the right output, sorted. */
  readonly counts: readonly string[];
}

/** One file for each map. */
export async function writeText(
  fs: FileSystem,
  directory: string,
  maps: number,
  random: Random,
): Promise<CountedText> {
  const counts = new Map<string, number>();
  for (let file = 0; file < maps; file++) {
    const words = Array.from({ length: WORDS_PER_FILE }, () => `w${randomInt(random, VOCABULARY)}`);
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    await writeWhole(fs, `${directory}/text-${file}`, `${words.join('\n')}\n`);
  }
  return { directory, counts: [...counts].map((pair) => pair.join('\t')).sort() };
}

/** The lines of a job's part files, sorted, and whether it is marked as complete. */
export async function readOutput(
  fs: FileSystem,
  directory: string,
): Promise<{ lines: string[]; isMarked: boolean }> {
  const paths = (await fs.status(directory)) ? (await fs.list(directory)).map(({ path }) => path) : [];
  const parts = paths.filter((path) => path.startsWith(`${directory}/part-`));
  const text = Buffer.concat(await Promise.all(parts.map((path) => readWhole(fs, path)))).toString();
  return { lines: text.split('\n').slice(0, -1).sort(), isMarked: paths.includes(`${directory}/_SUCCESS`) };
}

export class JobLoad {
  private readonly jobs: { output: string; hasSucceeded: boolean }[] = [];

  constructor(
    private readonly fs: FileSystem,
    private readonly text: CountedText,
    private readonly run: (command: readonly string[]) => Promise<RunResult>,
  ) {}

  async step(): Promise<void> {
    const job = { output: `${this.text.directory}-counts-${this.jobs.length + 1}`, hasSucceeded: false };
    this.jobs.push(job);
    const options = ['-D', 'mapreduce.job.reduces=2'];
    const { code, stderr } = await this.run([
      'tusker',
      'example',
      'wordcount',
      ...options,
      this.text.directory,
      job.output,
    ]);
    if (code !== 0) throw new Error(`A job's client exited with ${code}: ${lastLine(stderr)}`);
    job.hasSucceeded = true;
  }

  /** A client that lost touch fails, and yet its job may succeed. Either way, output is whole or absent. */
  async audit(): Promise<{ problems: string[]; jobCount: number }> {
    const problems: string[] = [];
    for (const { output, hasSucceeded } of this.jobs) {
      const { lines, isMarked } = await readOutput(this.fs, output);
      const isWhole = isMarked && lines.join('\n') === this.text.counts.join('\n');
      const isAbsent = !isMarked && lines.length === 0;
      if (isAbsent && hasSucceeded) problems.push(`The job succeeded, but ${output} is empty`);
      else if (!isWhole && !isAbsent) problems.push(`${output} is wrong or incomplete`);
    }
    return { problems, jobCount: this.jobs.length };
  }
}
