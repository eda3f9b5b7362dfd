import { FAULTS_VARIABLE } from '../../../yarn/containers/process-group.ts';
import { readFaults, watchFaults } from '../faults.ts';
import { FaultySockets } from './faulty-sockets.ts';

/** Puts a task or an ApplicationMaster under the faults of the node that started it. */
export function obeyFaultsAsTask(): void {
  const variable = process.env[FAULTS_VARIABLE];
  if (!variable) return;
  const [host, directory] = JSON.parse(variable) as [string, string];
  const sockets = new FaultySockets(host, readFaults(directory));
  watchFaults(directory, (faults) => sockets.apply(faults));
}
