import { illegalArgument } from '../../common/errors.ts';
import { describeDaemon } from '../roles.ts';
import { isSameDaemon, type Placement } from '../topology.ts';
import { perform } from './perform.ts';
import type { ChaosRequest } from './requests.ts';
import type { Site } from './sites/site.ts';
import { findTarget } from './targets.ts';

/** As `perform`, from within the daemon `own`. It gives no more orders once it is killed or paused, so it goes last. */
export async function performWithin(own: Placement, site: Site, request: ChaosRequest): Promise<string> {
  const isOwn = (daemon: Placement): boolean => isSameDaemon(daemon, own);
  if (request.action === 'restart' && findTarget(site.placements, request.target).some(isOwn)) {
    throw illegalArgument(
      `${describeDaemon(own)} cannot restart itself. Ask another daemon, or type: tusker chaos restart ${request.target}`,
    );
  }
  const order: Site['order'] = async (daemons, given) => {
    for (const group of [daemons.filter((daemon) => !isOwn(daemon)), daemons.filter(isOwn)])
      if (group.length > 0) await site.order(group, given);
  };
  return perform({ ...site, order }, request);
}
