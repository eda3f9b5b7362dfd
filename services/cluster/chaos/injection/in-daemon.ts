import { mkdirSync } from 'node:fs';
import type { Configuration } from '../../../common/config/configuration.ts';
import { nodeName } from '../../../common/config/core-settings.ts';
import type { Logger } from '../../../common/logging.ts';
import type { Platform } from '../../../common/platform/platform.ts';
import { FAULTS_VARIABLE } from '../../../yarn/containers/process-group.ts';
import { configuredPort, PORTS } from '../../ports.ts';
import type { Role } from '../../roles.ts';
import { daemonFaultsDirectory } from '../faults-directory.ts';
import { describeFaults, hasFullDisk, readFaults, watchFaults } from '../faults.ts';
import { fillableDisk } from './faulty-disk.ts';
import { FaultySockets } from './faulty-sockets.ts';

/** Puts a daemon and its future tasks under the cluster's faults, and gives the platform that it must use. */
export function obeyFaultsAsDaemon(
  role: Role,
  conf: Configuration,
  platform: Platform,
  log: Logger,
): Platform {
  const directory = daemonFaultsDirectory(conf);
  if (!directory) return platform;
  mkdirSync(directory, { recursive: true });
  const daemon = { role, host: conf.get(nodeName) };
  process.env[FAULTS_VARIABLE] = JSON.stringify([daemon.host, directory]);

  let faults = readFaults(directory);
  let logged = '';
  const dataPort = role === 'datanode' ? configuredPort(conf, daemon, PORTS.datanode[0]) : undefined;
  const sockets = new FaultySockets(daemon.host, faults, dataPort);
  watchFaults(directory, (current) => {
    sockets.apply((faults = current));
    const description = describeFaults(faults).join('; ');
    if (description !== logged)
      log.warn(`Faults in force until "tusker chaos heal": ${description || 'none'}`);
    logged = description;
  });
  return { ...platform, disk: fillableDisk(platform.disk, () => hasFullDisk(faults, daemon)) };
}
