import type { RequestListener } from 'node:http';
import { z } from 'zod';
import type { Configuration } from '../../common/config/configuration.ts';
import { nodeName } from '../../common/config/core-settings.ts';
import { illegalArgument } from '../../common/errors.ts';
import { parseRequest } from '../../common/parse-request.ts';
import { Cluster } from '../cluster.ts';
import { isClusterDirectory, isInClusterContainer } from '../locations.ts';
import { HOME_KEY } from '../processes/background.ts';
import type { Role } from '../roles.ts';
import { daemonFaultsDirectory } from './faults-directory.ts';
import { guardedEndpoint } from './guarded-endpoint.ts';
import { statusOf } from './perform.ts';
import { performWithin } from './perform-within.ts';
import { daemonRequest, replicaRequest } from './requests.ts';
import { containerSite } from './sites/container-site.ts';
import { processSite } from './sites/process-site.ts';
import type { Site } from './sites/site.ts';

const httpRequest = z.discriminatedUnion('action', [daemonRequest, replicaRequest]);

/** Serves the faults of daemons and replicas from within any daemon, whose role and configuration these are. */
export function chaosHandler(role: Role, conf: Configuration): RequestListener {
  const own = { role, host: conf.get(nodeName) };
  const openSite = async (token: string): Promise<Site> => {
    if (isInClusterContainer()) return containerSite(conf, token);
    const home = conf.get(HOME_KEY);
    if (home === undefined || !isClusterDirectory(home))
      throw illegalArgument('Faults need a cluster from "tusker cluster start" or from Compose');
    return processSite(Cluster.open(home));
  };
  return guardedEndpoint({
    faultsDirectory: daemonFaultsDirectory(conf),
    look: async () => statusOf(await openSite('')),
    change: async (body, token) => ({
      message: await performWithin(own, await openSite(token), parseRequest(httpRequest, body)),
    }),
  });
}
