import { readFileSync } from 'node:fs';
import { formatAddress } from '../../common/address.ts';
import { illegalArgument, messageOf } from '../../common/errors.ts';
import { currentUser } from '../../common/user.ts';
import {
  balance,
  type BalanceOutcome,
  type BalancerOptions,
  type Iteration,
} from '../../hdfs/balancer/balancer.ts';
import { nameNodeLocations } from '../../hdfs/settings.ts';
import type { Command } from '../command.ts';
import { applyGenericOptions } from '../generic-options.ts';
import { humanSize, javaDate } from '../../common/stock-format.ts';

const USAGE = `Usage: hdfs balancer
\t[-policy <policy>]\tthe balancing policy: datanode or blockpool
\t[-threshold <threshold>]\tHow far a node may be from the average, in percent of its capacity (10)
\t[-exclude [-f <hosts-file> | <comma-separated list of hosts>]]\tLeave these nodes alone
\t[-include [-f <hosts-file> | <comma-separated list of hosts>]]\tBalance only these nodes
\t[-source [-f <hosts-file> | <comma-separated list of hosts>]]\tTake blocks only from these nodes
\t[-idleiterations <idleiterations>]\tGive up after this many iterations that move nothing (5; -1 for never)
`;

const HEADER =
  'Time Stamp               Iteration#  Bytes Already Moved  Bytes Left To Move  Bytes Being Moved  Blocks Moved  NameNode\n';

/** Hadoop's own exit codes, which are negative, as a shell sees them. */
const BAD_ARGUMENTS_CODE = 251;
const ENDINGS: Record<BalanceOutcome, { code: number; text: string }> = {
  balanced: { code: 0, text: 'The cluster is balanced. Exiting...' },
  'no block can move': { code: 254, text: 'No block can be moved. Exiting...' },
  'no progress': { code: 253, text: 'No block has been moved for several iterations. Exiting...' },
};

export const command: Command = async (commandLine, { configuration, platform, stdout, stderr }) => {
  const { conf, args } = await applyGenericOptions(await configuration(), commandLine);
  if (['-h', '-help', '--help'].includes(args[0])) {
    stdout.write(USAGE);
    return 0;
  }
  let options: BalancerOptions;
  try {
    options = parseOptions([...args]);
  } catch (error) {
    stderr.write(`balancer: ${messageOf(error)}\n${USAGE}`);
    return BAD_ARGUMENTS_CODE;
  }

  const { clock } = platform;
  const startedAt = clock.now();
  let code = 0;
  stdout.write(HEADER);
  for (const { rpc } of nameNodeLocations(conf)) {
    const outcome = await balance(rpc, { conf, platform, user: currentUser() }, options, (iteration) => {
      for (const failure of iteration.failures) stderr.write(`${failure}\n`);
      stdout.write(`${timeStamp(clock.wallTime())} ${figures(iteration)}  hdfs://${formatAddress(rpc)}\n`);
    });
    stdout.write(`${ENDINGS[outcome].text}\n`);
    code ||= ENDINGS[outcome].code;
  }
  stdout.write(
    `${timeStamp(clock.wallTime())} Balancing took ${((clock.now() - startedAt) / 1000).toFixed(3)} seconds\n`,
  );
  return code;
};

function timeStamp(epochMs: number): string {
  return javaDate(epochMs).slice(4).padEnd(24);
}

function figures({ number, bytesMoved, bytesLeft, bytesPlanned, blocksMoved }: Iteration): string {
  const size = (bytes: number, width: number): string => humanSize(bytes, 'B', 2).padStart(width);
  const sizes = [size(bytesMoved, 19), size(bytesLeft, 18), size(bytesPlanned, 17)];
  return [String(number).padStart(10), ...sizes, String(blocksMoved).padStart(12)].join('  ');
}

function parseOptions(args: string[]): BalancerOptions {
  let options: BalancerOptions = {
    threshold: 10,
    policy: 'datanode',
    include: [],
    exclude: [],
    sources: [],
    idleIterations: 5,
  };
  while (args.length > 0) options = { ...options, ...takeOption(args) };
  if (options.include.length > 0 && options.exclude.length > 0) {
    throw illegalArgument('-exclude and -include options cannot be specified together.');
  }
  return options;
}

function takeOption(args: string[]): Partial<BalancerOptions> {
  const name = args.shift();
  const value = (): string => args.shift() ?? refuse(`${name} needs a value`);
  const hosts = (): string[] => {
    const first = value();
    const text = first === '-f' ? readFileSync(value(), 'utf8').replace(/#.*/g, '') : first;
    return text.match(/[^\s,]+/g) ?? refuse(`${name} names no host`);
  };
  switch (name) {
    case '-threshold': {
      const threshold = Number(value());
      return threshold > 0 && threshold <= 100
        ? { threshold }
        : refuse('-threshold takes a number above 0, up to 100');
    }
    case '-policy': {
      const policy = value().toLowerCase();
      return policy === 'datanode' || policy === 'blockpool'
        ? { policy }
        : refuse('-policy takes datanode or blockpool');
    }
    case '-idleiterations': {
      const count = value();
      return /^(-1|[1-9]\d*)$/.test(count)
        ? { idleIterations: Number(count) }
        : refuse(`${name} takes -1, or 1 or more`);
    }
    case '-include':
      return { include: hosts() };
    case '-exclude':
      return { exclude: hosts() };
    case '-source':
      return { sources: hosts() };
    default:
      return refuse(`Unknown option ${name}`);
  }
}

function refuse(reason: string): never {
  throw illegalArgument(reason);
}
