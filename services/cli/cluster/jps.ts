import { listDaemonProcesses } from '../../cluster/processes/process-table.ts';
import { ROLES } from '../../cluster/roles.ts';
import { illegalArgument } from '../../common/errors.ts';
import type { Command } from '../command.ts';

/** Lists the daemons as the JDK's `jps` lists Hadoop's: itself included. */
export const command: Command = (args, { stdout }) => {
  const unknown = args.find((arg) => !/^-[lmqv]+$/.test(arg));
  if (unknown) throw illegalArgument(`jps: unknown argument "${unknown}". Usage: jps [-q] [-mlv]`);
  const flags = args.join('');
  const rows = [
    ...listDaemonProcesses().map(({ pid, role, options }) => [pid, ROLES[role].title, options]),
    [process.pid, 'Jps'],
  ];
  const columns = flags.includes('q') ? 1 : /[mv]/.test(flags) ? 3 : 2;
  stdout.write(rows.map((row) => `${row.slice(0, columns).join(' ').trimEnd()}\n`).join(''));
  return Promise.resolve(0);
};
