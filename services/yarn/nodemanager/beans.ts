import type { Beans } from '../../common/http/daemon-web.ts';
import type { Heartbeat } from '../protocol/tracker-protocol.ts';
import { minus, NO_RESOURCE, plus } from '../scheduler/index.ts';

export function nodeManagerBeans({ node, containers }: Heartbeat): Beans {
  const running = containers.filter(({ exit }) => !exit);
  const used = running.reduce((sum, { grant }) => plus(sum, grant.resource), NO_RESOURCE);
  const free = minus(node.capacity, used);
  return {
    'service=NodeManager,name=NodeManagerMetrics': {
      ContainersRunning: running.length,
      AllocatedGB: used.memoryMb / 1024,
      AvailableGB: free.memoryMb / 1024,
      AllocatedVCores: used.vcores,
      AvailableVCores: free.vcores,
    },
  };
}
