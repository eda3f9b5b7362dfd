import { isOver } from '../../../../services/yarn/protocol/index.ts';
import { LOCAL_DIRECTORY } from '../containers.ts';

/** Whatever keeps YARN from being at rest, with every node serving and all its room free. */
export async function capacityProblems(yarn, { rpc }) {
  const problems = yarn.containers().map(({ name }) => `${name} still runs`);
  for (const { machine } of yarn.nodeManagers) {
    for (const name of machine.disk.tree.find(LOCAL_DIRECTORY)?.entries.keys() ?? []) {
      problems.push(`${machine.host} keeps the files of ${name}`);
    }
  }
  const { reports: applications } = await rpc.getApplications({});
  for (const { id, state } of applications) if (!isOver(state)) problems.push(`${id} is ${state}`);
  const { reports: nodes } = await rpc.getClusterNodes({ states: ['RUNNING'] });
  if (nodes.length !== yarn.nodeManagers.length) problems.push(`${nodes.length} nodes are running`);
  for (const { id, used } of nodes)
    if (used.memoryMb > 0) problems.push(`${id} has ${used.memoryMb} MB in use`);
  return problems;
}
