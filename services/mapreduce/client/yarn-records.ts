import type { Address } from '../../common/address.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { silentLogger } from '../../common/logging.ts';
import { isOver, jobOf, type ApplicationReport } from '../../yarn/protocol/index.ts';
import type { EndState } from '../coordinator/model.ts';
import { JobJournal } from '../history/job-journal.ts';
import type { JobRecord, JobState } from '../history/job-record.ts';
import { fileSystemsFor } from '../hosts/job-description.ts';
import { concludeJob, unfinishedRecord } from '../hosts/master/conclusion.ts';
import { nodeCommand } from '../hosts/settings.ts';

export const APPLICATION_TYPE = 'MAPREDUCE';
/** Tells our applications from those of Java jobs, whose masters speak another protocol. */
export const APPLICATION_TAG = 'tusker';

export const isTuskerJob = ({ tags }: ApplicationReport): boolean => tags.includes(APPLICATION_TAG);

export function masterOf({ state, host, rpcPort: port }: ApplicationReport): Address | undefined {
  return state === 'RUNNING' && port > 0 ? { host, port } : undefined;
}

/** Later than any master's. */
const CLIENT_RUN = 1_000_000;

function stateOf({ state, finalStatus }: ApplicationReport): JobState {
  if (!isOver(state)) return state === 'RUNNING' ? 'RUNNING' : 'PREP';
  if (state === 'KILLED' || finalStatus === 'KILLED') return 'KILLED';
  return state === 'FINISHED' && finalStatus === 'SUCCEEDED' ? 'SUCCEEDED' : 'FAILED';
}

/** The little that the ResourceManager knows of a job. */
export function outlineOf(report: ApplicationReport): JobRecord {
  const { name, user, queue, startTime, finishTime, diagnostics } = report;
  const state = stateOf(report);
  const halves = state === 'SUCCEEDED' ? 2 : state === 'RUNNING' ? 2 * report.progress : 0;
  return {
    ...{ id: jobOf(report.id), name, user, queue, state, diagnostics },
    submittedAt: startTime,
    finishedAt: finishTime || undefined,
    tasks: { map: 0, reduce: 0 },
    progress: { map: Math.min(1, halves), reduce: Math.max(0, halves - 1) },
    failures: [],
    counters: {},
    attempts: [],
    isOutline: true,
  };
}

function explainEnd({ diagnostics }: ApplicationReport): string {
  if (!/exitCode: 127|exit code 127/.test(diagnostics)) return diagnostics;
  return `${diagnostics}\nThe workers need Node.js 20.20 or later. If it is not on their PATH, set ${nodeCommand.key}.`;
}

/** If YARN ended the job's masters before they finished, its owner's client does what they had left to do. */
async function settle(report: ApplicationReport, journal: JobJournal, base: FileSystems): Promise<void> {
  const staged = await journal.staged();
  if (!staged) return;
  const fileSystems = fileSystemsFor(staged.job, base);
  try {
    const state: EndState = stateOf(report) === 'KILLED' ? 'KILLED' : 'FAILED';
    const decided =
      (await journal.takeOver(CLIENT_RUN)) ??
      unfinishedRecord(staged.job, { state, diagnostics: explainEnd(report) });
    if (!(await journal.history()))
      await journal.archive(await concludeJob(decided, fileSystems, silentLogger));
    await journal.removeStaging();
  } catch (error) {
    // Another client may have been doing the same.
    if (!(await journal.history())) throw error;
  } finally {
    await fileSystems.close();
  }
}

/** The record of a job whose application is over. */
export async function finalRecord(report: ApplicationReport, fileSystems: FileSystems): Promise<JobRecord> {
  const journal = await JobJournal.open(fileSystems, report.user, jobOf(report.id));
  const archived = await journal.history();
  const isOwner = report.user === fileSystems.context.user;
  if (archived && report.state === 'FINISHED') {
    // The master may have died just before its last step.
    if (isOwner) await Promise.allSettled([journal.removeStaging()]);
    return archived;
  }
  if (isOwner) await settle(report, journal, fileSystems);
  return (await journal.history()) ?? outlineOf(report);
}
