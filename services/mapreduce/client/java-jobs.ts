import type { FileSystemContext } from '../../common/fs/file-systems.ts';
import type { Proxy } from '../../common/rpc/protocol.ts';
import { HistoryProtocol, JavaMasterProtocol } from '../../yarn/protocol/history-protocol.ts';
import { isOver, jobOf, type ApplicationReport } from '../../yarn/protocol/index.ts';
import { historyAddress } from '../../yarn/settings.ts';
import type { JobRecord } from '../history/job-record.ts';
import { askOnce } from './master-line.ts';
import { masterOf } from './yarn-records.ts';

const STATES = { NEW: 'PREP', INITED: 'PREP', ERROR: 'FAILED' } as const;

type Peer = Proxy<typeof HistoryProtocol>;

async function recordFrom(
  peer: Peer,
  id: string,
  queue: string,
  options: { timeoutMs: number },
): Promise<JobRecord | undefined> {
  const { report } = await peer.getJobReport({ id }, options);
  if (!report) return undefined;
  const [{ counters }, maps, reduces] = await Promise.all([
    peer.getCounters({ id }, options),
    peer.getTaskReports({ id, type: 'm' }, options),
    peer.getTaskReports({ id, type: 'r' }, options),
  ]);
  const { name = '', user = '', diagnostics = '', state, submitTime = 0, finishTime } = report;
  const groups = (counters?.groups ?? []).map(([group, values]) => {
    const entries = values.counters.map(([counter, { value }]) => [counter, Number(value)] as const);
    return [group, Object.fromEntries(entries)] as const;
  });
  return {
    ...{ id, name, user, queue, diagnostics },
    state: state === 'NEW' || state === 'INITED' || state === 'ERROR' ? STATES[state] : state,
    submittedAt: submitTime,
    finishedAt: finishTime || undefined,
    tasks: { map: maps.reports.length, reduce: reduces.reports.length },
    progress: { map: report.mapProgress ?? 0, reduce: report.reduceProgress ?? 0 },
    counters: Object.fromEntries(groups),
    failures: [],
    attempts: [],
  };
}

/** Asks a Java job's own master, or the history server if its application is over or forgotten. */
export async function javaJobRecord(
  context: FileSystemContext,
  id: string,
  application?: ApplicationReport,
): Promise<JobRecord | undefined> {
  const read = (peer: Peer, options: { timeoutMs: number }): Promise<JobRecord | undefined> =>
    recordFrom(peer, id, application?.queue ?? '', options);
  if (application && !isOver(application.state)) {
    const master = masterOf(application);
    return master && askOnce(context, master, JavaMasterProtocol, read);
  }
  // An empty address is how a Hadoop cluster says that it has no history server.
  if (context.conf.get(historyAddress.key) === '') return undefined;
  return askOnce(context, context.conf.get(historyAddress), HistoryProtocol, read);
}

/** True if the master has taken the order. It then removes the job's files, and ends the application. */
export async function killJavaJob(
  context: FileSystemContext,
  application: ApplicationReport,
): Promise<boolean> {
  const master = masterOf(application);
  const id = jobOf(application.id);
  const answer =
    master &&
    (await askOnce(context, master, JavaMasterProtocol, (peer, options) => peer.killJob({ id }, options)));
  return answer !== undefined;
}
