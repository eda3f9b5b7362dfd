import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { clientEnvironment } from '../../cluster/home.ts';
import { defaultClusterDirectory } from '../../cluster/locations.ts';
import { runCommand } from '../../cluster/run-command.ts';
import { ioError } from '../../common/errors.ts';
import type { CreateOptions } from '../../common/fs/file-system.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { baseName, childPath } from '../../common/fs/path.ts';
import { readWhole, writeWhole } from '../../common/fs/whole-file.ts';
import type { DistributedFileSystem } from '../../hdfs/client/distributed-file-system.ts';
import { displayName } from '../../hdfs/protocol/blocks.ts';
import type { JobRecord } from '../../mapreduce/history/job-record.ts';
import { frameworkOf } from '../../mapreduce/hosts/settings.ts';
import { connectToCluster } from '../mapreduce/frameworks.ts';
import { inLanguage, type Language, type Words, type Workbench } from './lab.ts';
import { decodeText, firstDifference, parseAnswers } from './student-text.ts';

const ANSWERS_FILE = 'answers.txt';

/** Far above any lab's output, and low enough that a runaway job's cannot exhaust the checker. */
const MAX_READ_BYTES = 64 * 2 ** 20;

export interface LabPlace {
  readonly fileSystems: FileSystems;
  readonly fs: DistributedFileSystem;
  /** The lab's directory in `fs`. */
  readonly directory: string;
  readonly language: Language;
}

export class ClusterWorkbench implements Workbench {
  readonly fs: DistributedFileSystem;

  constructor(
    private readonly place: LabPlace,
    readonly localDirectory: string,
    private readonly startedAt: number,
  ) {
    this.fs = place.fs;
  }

  path(name: string): string {
    return childPath(this.place.directory, name);
  }

  put(name: string, text: string, options?: CreateOptions): Promise<void> {
    return writeWhole(this.fs, this.path(name), text, options);
  }

  putLocal(name: string, text: string): void {
    const path = join(this.localDirectory, name);
    if (!existsSync(path)) writeFileSync(path, text);
  }

  async read(name: string): Promise<string> {
    const path = await this.existing(name);
    return (await readWhole(this.fs, path)).toString();
  }

  readLocal(name: string): string {
    const path = join(this.localDirectory, name);
    if (!existsSync(path)) throw this.problem({ en: `${path} does not exist`, zh: `${path} 不存在` });
    return decodeText(readFileSync(path));
  }

  async parts(directory: string): Promise<string[][]> {
    const path = await this.existing(directory);
    const names = (await this.fs.list(path)).map((status) => baseName(status.path));
    if (!names.includes('_SUCCESS')) {
      throw this.problem({ en: `No job has succeeded in ${path}`, zh: `${path} 不是成功作业的输出` });
    }
    const parts = names.filter((name) => name.startsWith('part-'));
    const texts = await Promise.all(parts.map((name) => this.read(childPath(directory, name))));
    return texts.map((text) => text.split('\n').slice(0, -1));
  }

  async expectOutput(directory: string, expected: readonly string[]): Promise<void> {
    const difference = firstDifference((await this.parts(directory)).flat(), expected);
    if (difference) throw ioError(`${this.path(directory)} ${inLanguage(difference, this.place.language)}`);
  }

  answer(key: string): string {
    const value = parseAnswers(this.readLocal(ANSWERS_FILE)).get(key);
    if (value) return value;
    throw this.problem({
      en: `${ANSWERS_FILE} has no answer for "${key}"`,
      zh: `${ANSWERS_FILE} 中还没有填写 "${key}"`,
    });
  }

  async jobs(name: string): Promise<JobRecord[]> {
    const { fileSystems } = this.place;
    const { conf, user } = fileSystems.context;
    const frameworkName = frameworkOf(conf);
    if (frameworkName === 'local') {
      throw this.problem({
        en: 'This lab needs a cluster with YARN or a JobTracker',
        zh: '本实验需要带 YARN 或 JobTracker 的集群',
      });
    }
    const framework = await connectToCluster(frameworkName, fileSystems);
    try {
      const own = (await framework.list(true)).filter(
        (job) => job.name === name && job.user === user && job.submittedAt >= this.startedAt,
      );
      return await Promise.all(own.map(({ id }) => framework.record(id)));
    } finally {
      await framework.close();
    }
  }

  async dataNodes(state: 'LIVE' | 'DEAD'): Promise<string[]> {
    const { nodes } = await this.fs.namenode.getDatanodeReport({ type: state });
    return nodes.map(({ id }) => displayName(id));
  }

  async shell(script: string): Promise<string> {
    const { PATH } = clientEnvironment(process.env.HADOOP_HOME ?? defaultClusterDirectory());
    const { code, stdout, stderr } = await runCommand(['bash', '-eo', 'pipefail', '-c', script], {
      env: { PATH },
    });
    if (code !== 0) throw ioError(stderr.trim() || `"${script}" exited with ${code}`);
    return stdout;
  }

  private async existing(name: string): Promise<string> {
    const path = this.path(name);
    if (!(await this.fs.status(path)))
      throw this.problem({ en: `${path} is not in HDFS`, zh: `HDFS 中没有 ${path}` });
    if ((await this.fs.contentSummary(path)).length > MAX_READ_BYTES)
      throw this.problem({ en: `${path} is over 64 MiB`, zh: `${path} 超过了 64 MiB` });
    return path;
  }

  private problem(words: Words): Error {
    return ioError(inLanguage(words, this.place.language));
  }
}
