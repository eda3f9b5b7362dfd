import { ioError, messageOf } from '../../common/errors.ts';
import type { FileStatus } from '../../common/fs/file-system.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { baseName, childPath } from '../../common/fs/path.ts';
import { readWhole } from '../../common/fs/whole-file.ts';
import type { YarnClient } from '../client/index.ts';
import { applicationOf, isOver, type ApplicationReport } from '../protocol/index.ts';
import { historyDirectory } from '../settings.ts';
import type { JobHistory } from './history-file.ts';

const CACHED_JOBS = 16;

/** Finds out how a job ended: from its history file, or failing that from the ResourceManager. */
export class JobArchive {
  private readonly recent = new Map<string, JobHistory>();

  constructor(
    private readonly fileSystems: FileSystems,
    private readonly yarn: Pick<YarnClient, 'find'>,
  ) {}

  async find(id: string): Promise<JobHistory | undefined> {
    const cached = this.recent.get(id);
    if (cached) return cached;
    const application = await this.yarn.find(applicationOf(id));
    const history = await this.read(id, application?.user);
    if (!history) return application && isOver(application.state) ? summaryOf(id, application) : undefined;
    this.recent.set(id, history);
    const [oldest] = this.recent.keys();
    if (this.recent.size > CACHED_JOBS) this.recent.delete(oldest);
    return history;
  }

  private async read(id: string, user: string | undefined): Promise<JobHistory | undefined> {
    const { fs, path } = await this.fileSystems.resolve(this.fileSystems.context.conf.get(historyDirectory));
    const list = async (directory: string): Promise<FileStatus[]> =>
      (await fs.status(directory)) ? fs.list(directory) : [];
    const directories =
      user === undefined ? (await list(path)).map((each) => each.path) : [childPath(path, user)];
    for (const directory of directories) {
      const file = (await list(directory)).findLast(
        (each) => baseName(each.path).startsWith(`${id}-`) && each.path.endsWith('.jhist'),
      );
      if (!file) continue;
      const { parseHistory } = await import('./history-file.ts');
      try {
        const history = parseHistory(id, await readWhole(fs, file.path));
        return { ...history, report: { ...history.report, historyFile: fs.uri + file.path } };
      } catch (cause) {
        throw ioError(`Cannot read ${file.path}: ${messageOf(cause)}`, { cause });
      }
    }
    return undefined;
  }
}

function summaryOf(
  id: string,
  { finalStatus, user, name, diagnostics, startTime, finishTime }: ApplicationReport,
): JobHistory {
  const state = finalStatus === 'SUCCEEDED' || finalStatus === 'KILLED' ? finalStatus : 'FAILED';
  const progress = state === 'SUCCEEDED' ? 1 : 0;
  return {
    report: {
      id,
      state,
      user,
      name,
      diagnostics,
      startTime,
      finishTime,
      mapProgress: progress,
      reduceProgress: progress,
      priority: 0,
    },
    tasks: [],
    completions: [],
    attempts: [],
    errorsByAttempt: new Map(),
  };
}
