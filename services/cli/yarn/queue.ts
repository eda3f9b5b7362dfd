import { yarnError, type LeafQueueInfo } from '../../yarn/protocol/index.ts';
import { formatTable, percent, yarnCommand } from './yarn-command.ts';

const USAGE = `Usage: yarn queue -list [all]
       yarn queue -status QUEUE`;

const COLUMNS = { 'Queue Name': 16, State: 10, Capacity: 10, 'Current Capacity': 16, 'Maximum Capacity': 16 };

const cellsOf = ({ name, state, capacity, currentCapacity, maximumCapacity }: LeafQueueInfo): string[] => [
  name,
  state,
  ...[capacity, currentCapacity, maximumCapacity].map(percent),
];

export const command = yarnCommand(USAGE, async ({ options, valueOf, yarn, stdout, usageError }) => {
  const name = options.has('-list') ? 'root' : valueOf('-status');
  if (!name) throw usageError();
  const { queue } = await yarn.rpc.getQueueInfo({ name, withChildren: true });
  if (!queue) throw yarnError(`Unknown queue: ${name}`);
  if (options.has('-list')) {
    stdout.write(formatTable(COLUMNS, queue.children.map(cellsOf)));
  } else {
    const lines = Object.keys(COLUMNS).map((title, index) => `${title} : ${cellsOf(queue)[index]}`);
    stdout.write(`Queue Information : \n${lines.join('\n\t')}\n`);
  }
  return 0;
});
