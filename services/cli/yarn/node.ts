import { parseAddress } from '../../common/address.ts';
import { NODE_STATES, yarnError, type NodeReport } from '../../yarn/protocol/index.ts';
import { formatReport, formatTable, yarnCommand } from './yarn-command.ts';

const USAGE = `Usage: yarn node -list [-all] [-states STATE,...]
       yarn node -status NODE_ID`;

const COLUMNS = {
  'Node-Id': 16,
  'Node-State': 15,
  'Node-Http-Address': 17,
  'Number-of-Running-Containers': 28,
};

/** People know a node by its name, whatever address its peers dial. */
const shownId = ({ id, name }: NodeReport): string => (name ? `${name}:${parseAddress(id).port}` : id);

export const command = yarnCommand(
  USAGE,
  async ({ options, valueOf, choicesOf, yarn, stdout, usageError }) => {
    const wanted = valueOf('-status');
    if (options.has('-list')) {
      const states = options.has('-all') ? NODE_STATES : (choicesOf('-states', NODE_STATES) ?? ['RUNNING']);
      const { reports } = await yarn.rpc.getClusterNodes({ states });
      const rows = reports.map((node) => [shownId(node), node.state, node.httpAddress, node.containers]);
      stdout.write(`Total Nodes:${reports.length}\n${formatTable(COLUMNS, rows)}`);
      return 0;
    }
    if (!wanted) throw usageError();
    const { reports } = await yarn.rpc.getClusterNodes({ states: NODE_STATES });
    const node = reports.find((each) => [each.id, each.name, shownId(each)].includes(wanted));
    if (!node) throw yarnError(`Could not find the node report for node id : ${wanted}`);
    stdout.write(
      formatReport('Node Report', {
        'Node-Id': shownId(node),
        Rack: node.rack,
        'Node-State': node.state,
        'Node-Http-Address': node.httpAddress,
        'Last-Health-Update': new Date(node.lastHeardAt).toISOString(),
        'Health-Report': node.healthReport,
        Containers: node.containers,
        'Memory-Used': `${node.used.memoryMb}MB`,
        'Memory-Capacity': `${node.capacity.memoryMb}MB`,
        'CPU-Used': `${node.used.vcores} vcores`,
        'CPU-Capacity': `${node.capacity.vcores} vcores`,
      }),
    );
    return 0;
  },
);
