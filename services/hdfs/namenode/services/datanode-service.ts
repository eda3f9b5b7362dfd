import { disallowedNode, type datanodeProtocol } from '../../protocol/datanode-protocol.ts';
import type { Runtime, Service } from './runtime.ts';

export function datanodeService(runtime: Runtime): Service<typeof datanodeProtocol> {
  const { fs, identity, news } = runtime;
  const { nodes, safeMode } = fs;
  return {
    handshake: (_, caller) => ({ ...identity, callerHost: caller.machine }),

    register(registration, _, { signal }) {
      const { clusterId, poolId } = registration;
      if (clusterId !== identity.clusterId || poolId !== identity.poolId) {
        throw disallowedNode(
          `The DataNode belongs to ${clusterId} and ${poolId}, but this NameNode to ` +
            `${identity.clusterId} and ${identity.poolId}`,
        );
      }
      const node = fs.membership.register(registration, signal);
      safeMode.update(node);
      news.notify();
      return { datanodeUuid: node.uuid, token: node.session.token };
    },

    async heartbeat({ session, storages, activeTransfers }, _, { signal }) {
      const node = nodes.heardFrom(session, signal);
      node.noteStorages(storages);
      node.activeTransfers = activeTransfers;
      const { orders } = node;
      await orders.wakeup.until(() => orders.isReady && !safeMode.isOn, {
        timeoutMs: fs.timings.heartbeat,
        signal,
      });
      return safeMode.isOn || signal.aborted || !node.isAlive || orders !== node.orders ? {} : orders.take();
    },

    report(report, _, { signal }) {
      fs.reports.apply(nodes.heardFrom(report.session, signal), report);
      runtime.announce([...report.replicas.blockIds, ...report.removed]);
      return {};
    },

    reportBadReplica({ block, datanodeUuid }) {
      for (const node of nodes.liveAmong([datanodeUuid])) fs.reports.noteCorrupt(node, block);
      return {};
    },

    commitBlockSynchronization(synchronization) {
      safeMode.check('Cannot commitBlockSynchronization');
      fs.leases.finishRecovery(synchronization);
      return {};
    },

    lookUpNode: ({ datanodeUuid }) => ({ id: nodes.find(datanodeUuid)?.id }),
  };
}
