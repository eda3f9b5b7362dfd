import { clusterController, siteController, type Controller } from '../../cluster/chaos/controller.ts';
import { containerSite } from '../../cluster/chaos/sites/container-site.ts';
import { Cluster } from '../../cluster/cluster.ts';
import { isInClusterContainer } from '../../cluster/locations.ts';
import { runCommand, type RunResult } from '../../cluster/run-command.ts';
import type { Configuration } from '../../common/config/configuration.ts';
import type { CommandContext } from '../command.ts';

export interface Subject {
  readonly controller: Controller;
  readonly conf: Configuration;
  readonly runOnMaster: (command: readonly string[]) => Promise<RunResult>;
}

/** The cluster around this container, or else the one in `directory`. */
export async function openSubject(directory: string, context: CommandContext): Promise<Subject> {
  if (isInClusterContainer()) {
    const conf = await context.configuration();
    return { controller: siteController(containerSite(conf)), conf, runOnMaster: runCommand };
  }
  const cluster = Cluster.open(directory);
  return {
    controller: await clusterController(cluster),
    conf: await cluster.configuration(),
    runOnMaster: (command) => cluster.runOnMaster(command),
  };
}
