import type { Daemon, DaemonContext } from '../../common/daemon.ts';
import { ioError } from '../../common/errors.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { every } from '../../common/platform/clock.ts';
import { RpcServer } from '../../common/rpc/server.ts';
import { YarnClient } from '../client/index.ts';
import { HistoryProtocol } from '../protocol/history-protocol.ts';
import { jobOf } from '../protocol/index.ts';
import { historyAddress } from '../settings.ts';
import type { JobHistory } from './history-file.ts';
import { JobArchive } from './job-archive.ts';
import { removeExpired } from './retention.ts';

const SWEEP_INTERVAL_MS = 10 * 60_000;

/** Answers Java clients about finished jobs, and clears out old logs. It keeps no state of its own. */
export async function startHistoryServer(context: DaemonContext, fileSystems: FileSystems): Promise<Daemon> {
  const { conf, platform, log } = context;
  const yarn = new YarnClient(fileSystems.context);
  const archive = new JobArchive(fileSystems, yarn);
  const known = async (id: string): Promise<JobHistory> => {
    const history = await archive.find(id);
    if (!history) throw ioError(`Unknown Job ${id}`);
    return history;
  };

  const server = new RpcServer(context).serve(HistoryProtocol, {
    getJobReport: async ({ id }) => ({ report: (await archive.find(id))?.report }),
    getCounters: async ({ id }) => ({ counters: (await known(id)).counters }),
    getTaskAttemptCompletionEvents: async ({ id, from, count }) => ({
      events: (await known(id)).completions.slice(from, from + count),
    }),
    getTaskReports: async ({ id, type }) => ({
      reports: (await known(id)).tasks.filter((task) => task.id.includes(`_${type}_`)),
    }),
    async getDiagnostics({ attemptId }) {
      const error = (await known(jobOf(attemptId))).errorsByAttempt.get(attemptId);
      return { diagnostics: error === undefined ? [] : [error] };
    },
  });
  await server.listen(conf.get(historyAddress).port);

  const sweeper = every(platform.clock, SWEEP_INTERVAL_MS, () => {
    removeExpired(fileSystems).catch((error: unknown) =>
      log.warn('Cannot remove old logs and history', error),
    );
  });
  return {
    async stop() {
      sweeper.cancel();
      await server.close();
      yarn.close();
      await fileSystems.close();
    },
  };
}
