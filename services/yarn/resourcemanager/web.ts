import type { Beans, DaemonWeb } from '../../common/http/daemon-web.ts';
import { lazyHandler } from '../../common/http/web-server.ts';
import type { Reports } from './reports.ts';
import { metricsJson } from './rest-views.ts';

function beansOf(reports: Reports): Beans {
  const metrics = metricsJson(reports);
  return {
    'service=ResourceManager,name=ClusterMetrics': {
      NumActiveNMs: metrics.activeNodes,
      NumLostNMs: metrics.lostNodes,
      NumShutdownNMs: metrics.shutdownNodes,
      NumUnhealthyNMs: metrics.unhealthyNodes,
    },
    'service=ResourceManager,name=QueueMetrics,q0=root': {
      AppsSubmitted: metrics.appsSubmitted,
      AppsPending: metrics.appsPending,
      AppsRunning: metrics.appsRunning,
      AppsCompleted: metrics.appsCompleted,
      AppsFailed: metrics.appsFailed,
      AppsKilled: metrics.appsKilled,
      AllocatedContainers: metrics.containersAllocated,
      AllocatedMB: metrics.allocatedMB,
      AvailableMB: metrics.availableMB,
      AllocatedVCores: metrics.allocatedVirtualCores,
      AvailableVCores: metrics.availableVirtualCores,
    },
    'service=ResourceManager,name=RMInfo': { State: 'ACTIVE' },
  };
}

export function resourceManagerWeb(reports: Reports): DaemonWeb {
  const ws = lazyHandler(async () => (await import('./rest-api.ts')).restApi(reports));
  return { routes: { ws }, beans: () => beansOf(reports) };
}
