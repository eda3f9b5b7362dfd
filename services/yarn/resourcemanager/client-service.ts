import type { Handlers } from '../../common/rpc/protocol.ts';
import type { Wakeup } from '../../common/wakeup.ts';
import { yarnError, type ApplicationClientProtocol } from '../protocol/index.ts';
import { stateOf, type Reports } from './reports.ts';

/** How long any long poll is held. */
export const HOLD_MS = 1000;

/** `settle` is called after each change. */
export function clientService(
  reports: Reports,
  changed: Wakeup,
  settle: () => void,
): Handlers<typeof ApplicationClientProtocol> {
  const { cluster } = reports;
  return {
    getNewApplication: () => ({
      id: cluster.newApplicationId(),
      maximum: cluster.scheduler.maximumAllocation(),
    }),

    submitApplication({ submission }, { user }) {
      cluster.submit(submission, user);
      settle();
      return {};
    },

    async getApplicationReport({ id, awaitChangeFrom }, { signal }) {
      const application = cluster.application(id);
      await changed.until(() => stateOf(application) !== awaitChangeFrom, { timeoutMs: HOLD_MS, signal });
      return { report: reports.application(application) };
    },

    /** Complete only when the application's processes have gone. */
    async forceKillApplication({ id, diagnostics }, { user, remote, signal }) {
      const application = cluster.application(id);
      const headline = `Application ${id} was killed by user ${user} at ${remote.host}`;
      cluster.end(application, {
        state: 'KILLED',
        finalStatus: 'KILLED',
        diagnostics: diagnostics ? `${headline}: ${diagnostics}` : headline,
      });
      settle();
      const isGone = (): boolean => stateOf(application) !== 'KILLED' || application.containers.size === 0;
      return { isComplete: await changed.until(isGone, { timeoutMs: HOLD_MS, signal }) };
    },

    getApplications: (filter) => ({ reports: reports.applications(filter) }),

    getClusterNodes: ({ states }) => ({ reports: reports.nodes(states) }),

    getClusterMetrics() {
      const [activeNodes, lostNodes, shutdownNodes] = ['RUNNING', 'LOST', 'SHUTDOWN'].map(
        (state) => reports.nodes([state]).length,
      );
      return { metrics: { nodes: activeNodes, activeNodes, lostNodes, shutdownNodes } };
    },

    getQueueInfo({ name, withApplications, withChildren }) {
      const root = reports.rootQueue();
      if (name === root.name) return { queue: withChildren ? root : { ...root, children: [] } };
      const queue = root.children.find((each) => each.name === name || each.path === name);
      if (!queue) throw yarnError(`Unknown queue: ${name}`);
      const applications = withApplications
        ? reports.applications({ queues: [name], states: ['ACCEPTED', 'RUNNING'] })
        : [];
      return { queue: { ...queue, applications } };
    },

    getQueueUserAcls: () => ({
      acls: reports
        .rootQueue()
        .children.map(({ name }) => ({ queue: name, rights: ['SUBMIT_APPLICATIONS', 'ADMINISTER_QUEUE'] })),
    }),

    getResourceTypeInfo: () => ({
      types: [
        { name: 'memory-mb', units: 'Mi' },
        { name: 'vcores', units: '' },
      ],
    }),
  };
}
