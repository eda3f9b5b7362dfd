import { formatAddress } from '../../common/address.ts';
import type { Configuration } from '../../common/config/configuration.ts';
import { connectFailed } from '../../common/errors.ts';
import type { FileSystemContext } from '../../common/fs/file-systems.ts';
import type { Platform } from '../../common/platform/platform.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import { currentUser } from '../../common/user.ts';
import { jobOf } from '../../yarn/protocol/ids.ts';
import { JobProtocol, SubmissionProtocol, TASK_LOG_PATH, type TrackerInfo } from '../hosts/protocols.ts';
import { jobTrackerAddress, masterWait } from '../hosts/settings.ts';
import type { ClusterFramework } from './framework.ts';

export interface TrackerClient extends ClusterFramework {
  trackers(): Promise<TrackerInfo[]>;
}

/** Rides out a JobTracker's restart, but says at once if there is none. */
export function connectToJobTracker(context: FileSystemContext): TrackerClient {
  const client = new RpcClient({
    ...context,
    address: context.conf.get(jobTrackerAddress),
    retryForMs: context.conf.get(masterWait),
    firstContactRetryForMs: 0,
    peerName: 'the JobTracker',
  });
  const submission = client.proxy(SubmissionProtocol);
  const jobs = client.proxy(JobProtocol);
  return {
    readsClientFiles: false,
    newJobId: async () => (await submission.newJobId({})).id,
    submit: async (job) => void (await submission.submitJob(job)),
    list: (includeEnded) => submission.listJobs({ includeEnded }),
    trackers: () => submission.listTrackers({}),
    watch: (id) => jobs.watchJob({ id }),
    record: (id) => jobs.getJob({ id }),
    kill: (id) => jobs.killJob({ id }),
    endAttempt: async (attemptId, state) =>
      (await jobs.endAttempt({ id: jobOf(attemptId), attemptId, state })).wasRunning,
    async *logs({ id }, { host, container }) {
      const trackers = (await submission.listTrackers({})).filter((tracker) => tracker.host === host);
      if (trackers.length === 0) yield `The logs are on ${host}, whose TaskTracker is not running.\n\n`;
      for (const { web } of trackers) {
        const url = `http://${formatAddress(web)}${TASK_LOG_PATH}?job=${id}&container=${container}`;
        const response = await fetch(url).catch((cause: unknown) => {
          throw connectFailed(`Cannot reach the TaskTracker at ${formatAddress(web)}`, { cause });
        });
        if (response.body) yield* response.body;
      }
    },
    close: () => Promise.resolve(client.close()),
  };
}

/** The node names of the TaskTrackers that have joined. */
export async function liveTrackers(conf: Configuration, platform: Platform): Promise<string[]> {
  const client = connectToJobTracker({ conf, platform, user: currentUser() });
  try {
    return (await client.trackers()).map(({ host }) => host);
  } finally {
    await client.close();
  }
}
