import { hostname } from 'node:os';
import { join } from 'node:path';
import { join as joinWords, split } from 'shlex';
import type { Configuration } from '../../common/config/configuration.ts';
import { nodeAddress, nodeName } from '../../common/config/core-settings.ts';
import { ioError } from '../../common/errors.ts';
import { HOME_KEY, endProcess, launchDaemon, outFileOf, processesOf } from '../processes/background.ts';
import { waitUntilReady } from '../readiness.ts';
import type { Role } from '../roles.ts';
import { runCommand } from '../run-command.ts';
import type { Action, Supervisor } from '../supervisor.ts';
import type { Placement } from '../topology.ts';
import { checkReachable, isThisMachine, placeOnMachines } from './machine-plan.ts';

const SSH_OPTIONS = [
  '-o',
  'BatchMode=yes',
  '-o',
  'StrictHostKeyChecking=accept-new',
  '-o',
  'ConnectTimeout=10',
];

/** An installation that has the same path on every machine, as Hadoop's scripts expect. */
export class Machines implements Supervisor {
  constructor(
    private readonly home: string,
    private readonly confDirectory: string,
    private readonly conf: Configuration,
    private readonly say: (line: string) => void,
  ) {}

  async everywhere(action: Action, roles: readonly Role[]): Promise<void> {
    const daemons = roles.flatMap((role) => placeOnMachines(role, this.conf, this.confDirectory));
    if (action === 'start') for (const { host } of daemons) await checkReachable(host, this.conf);
    // A machine that is down must not keep the others from starting or stopping.
    const results = await Promise.allSettled(daemons.map((daemon) => this.onItsHost(action, daemon)));
    const failures = results.flatMap((result) =>
      result.status === 'rejected' ? [(result.reason as Error).message] : [],
    );
    if (failures.length > 0) throw ioError([...new Set(failures)].join('\n'));
    if (action === 'start') await waitUntilReady(this.conf, daemons);
  }

  async one(action: Action, role: Role, host?: string): Promise<void> {
    const listed = placeOnMachines(role, this.conf, this.confDirectory);
    if (host !== undefined) {
      return this.onItsHost(action, listed.find((daemon) => daemon.host === host) ?? { role, host });
    }
    const areHere = await Promise.all(listed.map((daemon) => isThisMachine(daemon.host).catch(() => false)));
    return this.here(action, listed[areHere.indexOf(true)] ?? { role, host: hostname() });
  }

  private async onItsHost(action: Action, daemon: Placement): Promise<void> {
    const { role, host } = daemon;
    if (await isThisMachine(host)) return this.here(action, daemon);
    const script = [join(this.home, 'sbin/hadoop-daemon.sh'), '--config', this.confDirectory, action, role];
    const options = [...split(process.env.HADOOP_SSH_OPTS ?? ''), ...SSH_OPTIONS];
    const { code, stdout, stderr } = await runCommand(['ssh', ...options, '--', host, joinWords(script)]);
    if (code !== 0) throw ioError(`${host}: ${stderr.trim() || `ssh exited with ${code}`}`);
    this.say(stdout.trimEnd());
  }

  private async here(action: Action, daemon: Placement): Promise<void> {
    const { role, host, nameService } = daemon;
    const running = processesOf(this.home).find((each) => each.role === role);
    if (action === 'stop') {
      if (running) await endProcess(running.pid, 'SIGTERM');
      return this.say(running ? `${host}: stopping ${role}` : `${host}: no ${role} to stop`);
    }
    if (running) return this.say(`${host}: ${role} is already running as process ${running.pid}`);

    await checkReachable(host, this.conf);
    const name = this.conf.get(nodeName.key) ?? host;
    const settings = {
      [nodeName.key]: name,
      [nodeAddress.key]: this.conf.get(nodeAddress.key) ?? (host === 'localhost' ? '127.0.0.1' : host),
      [HOME_KEY]: this.home,
      ...(nameService && { 'dfs.nameservice.id': nameService }),
    };
    const { HADOOP_USER_NAME, ...env } = process.env;
    await launchDaemon({ role, host: name }, settings, env);
    this.say(`${host}: starting ${role}, logging to ${outFileOf({ role, host: name }, env)}`);
  }
}
