import { realpathSync } from 'node:fs';
import { Cluster } from '../../cluster/cluster.ts';
import { currentConfDirectory, isClusterDirectory, isInClusterContainer } from '../../cluster/locations.ts';
import { Machines } from '../../cluster/machines/machines.ts';
import { isRole, ROLES, type Role } from '../../cluster/roles.ts';
import { clusterSupervisor, composeSupervisor, type Supervisor } from '../../cluster/supervisor.ts';
import { configuredFramework, rolesOf } from '../../cluster/topology.ts';
import type { Configuration } from '../../common/config/configuration.ts';
import { illegalArgument } from '../../common/errors.ts';
import { didYouMean } from '../../common/suggest.ts';
import type { Command } from '../command.ts';

const HDFS_ROLES: readonly Role[] = ['namenode', 'secondarynamenode', 'datanode'];

/** Runs one of the scripts in $HADOOP_HOME/sbin, named by the first argument. */
export const command: Command = async ([script = '', ...args], { configuration, stdout }) => {
  const conf = await configuration();
  const supervisor = currentSupervisor(conf, (line) => stdout.write(`${line}\n`));
  const [, verb, group] = /^(start|stop)-(\w+)\.sh$/.exec(script) ?? [];
  if (verb === 'start' || verb === 'stop') {
    if (args.length > 0) throw illegalArgument(`${script} takes no arguments`);
    await supervisor.everywhere(verb, rolesIn(group, conf));
    return 0;
  }

  const [action, role, host] = args;
  if ((action !== 'start' && action !== 'stop') || role === undefined || args.length > 3) {
    throw illegalArgument(`Usage: ${script} start|stop ROLE [HOST]`);
  }
  if (!isRole(role)) {
    const roles = Object.keys(ROLES);
    throw illegalArgument(
      `Unknown role "${role}". ${didYouMean(role, roles) ?? `The roles: ${roles.join(', ')}`}`,
    );
  }
  await supervisor.one(action, role, host);
  return 0;
};

function rolesIn(group: string, conf: Configuration): readonly Role[] {
  if (group === 'dfs') return HDFS_ROLES;
  if (group === 'all') return [...HDFS_ROLES, ...rolesOf(configuredFramework(conf))];
  return rolesOf(group === 'yarn' ? 'yarn' : 'classic');
}

function currentSupervisor(conf: Configuration, say: (line: string) => void): Supervisor {
  const home = process.env.HADOOP_HOME;
  if (!home) throw illegalArgument('HADOOP_HOME is not set: run the script in its sbin directory');
  if (isInClusterContainer()) return composeSupervisor(conf, say);
  if (isClusterDirectory(home)) return clusterSupervisor(Cluster.open(home), say);
  return new Machines(realpathSync(home), realpathSync(currentConfDirectory()), conf, say);
}
