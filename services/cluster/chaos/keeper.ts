import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { constants, hostname } from 'node:os';
import type { Configuration } from '../../common/config/configuration.ts';
import { illegalArgument } from '../../common/errors.ts';
import { startWebServer } from '../../common/http/web-server.ts';
import { silentLogger } from '../../common/logging.ts';
import { dataDirectoryOf } from '../driver.ts';
import { isRole } from '../roles.ts';
import type { Placement } from '../topology.ts';
import { damageReplica } from './damage-replica.ts';
import { MOUNTED_FAULTS } from './faults-directory.ts';
import { hasFullDisk, readFaults } from './faults.ts';
import { guardedEndpoint } from './guarded-endpoint.ts';
import { keeperPort, type Order } from './keeper-protocol.ts';
import { killProcess, pauseProcess, resumeProcess, stateOf } from './signals.ts';

/**
 * The first process of a daemon's container. It kills, pauses and restarts the daemon on request, so that
 * nothing needs the Docker socket. When the daemon ends for any reason but a fault, so does the container.
 */
class Keeper {
  private child?: ChildProcess;
  private isKilling = false;
  private isEnding = false;

  constructor(
    private readonly daemon: Placement,
    private readonly command: readonly string[],
    private readonly conf: Configuration,
  ) {}

  look(): object {
    return { state: stateOf(this.child?.pid) };
  }

  async obey(order: Order): Promise<void> {
    if ('blockId' in order)
      return damageReplica(dataDirectoryOf(this.daemon, this.conf), order.blockId, order.action);
    const { child } = this;
    if (child?.pid === undefined) return order.action === 'start' ? this.start() : undefined;
    if (order.action === 'pause') pauseProcess(child.pid);
    if (order.action === 'resume') resumeProcess(child.pid);
    if (order.action === 'kill') {
      this.isKilling = true;
      killProcess(child.pid);
      await once(child, 'exit');
    }
  }

  start(): void {
    const [program, ...args] = this.command;
    this.isKilling = false;
    this.child = spawn(program, args, { stdio: 'inherit' }).once('exit', (code, signal) => {
      this.child = undefined;
      const isByFault = this.isKilling || hasFullDisk(readFaults(MOUNTED_FAULTS), this.daemon);
      if (this.isEnding || !isByFault) process.exit(code ?? 128 + constants.signals[signal!]);
      console.log(`The ${this.daemon.role} is down. To bring it back, type: tusker chaos heal`);
    });
  }

  end(signal: NodeJS.Signals): void {
    this.isEnding = true;
    if (!this.child) process.exit(0);
    this.child.kill(signal);
    this.child.kill('SIGCONT');
  }
}

/** The process goes on after this resolves, and exits with the daemon's code. */
export async function keep(command: readonly string[], conf: Configuration): Promise<void> {
  const [, role = ''] = command;
  if (!isRole(role)) throw illegalArgument(`"${command.join(' ')}" is not a daemon's command`);
  const keeper = new Keeper({ role, host: hostname() }, command, conf);
  const endpoint = guardedEndpoint({
    faultsDirectory: MOUNTED_FAULTS,
    look: () => Promise.resolve(keeper.look()),
    change: (order) => keeper.obey(order as Order).then(() => ({})),
  });
  await startWebServer({ conf, log: silentLogger }, keeperPort(role), endpoint);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, () => keeper.end(signal));
  keeper.start();
}
