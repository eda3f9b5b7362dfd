import { join } from 'node:path';
import type { Configuration } from '../../common/config/configuration.ts';
import { nodeName, storageRoot } from '../../common/config/core-settings.ts';
import { dataDirectoryOf, type DaemonStatus, type Driver, type StopSignal } from '../driver.ts';
import { clientEnvironment, daemonEnvironment } from '../home.ts';
import type { Settings } from '../master-settings.ts';
import { checkPortsFree, configuredPort, LOOPBACK, portId, PORTS, portSetting } from '../ports.ts';
import type { ClusterRecord } from '../record.ts';
import { runCommand, type RunOptions, type RunResult } from '../run-command.ts';
import { isWorkerRole, placeDaemons, type Placement } from '../topology.ts';
import { endProcess, HOME_KEY, lastWordsIn, launchDaemon, outFileOf, processesOf } from './background.ts';
import { hasSetting, type DaemonProcess } from './process-table.ts';

export const NODES_DIRECTORY = 'nodes';

/** Runs every node on this machine's loopback address, each with its own ports and directory. */
export class ProcessDriver implements Driver {
  constructor(
    private readonly home: string,
    private readonly record: ClusterRecord,
    private readonly configuration: () => Promise<Configuration>,
  ) {}

  async status(): Promise<DaemonStatus[]> {
    const conf = await this.configuration();
    const running = processesOf(this.home);
    return placeDaemons(this.record.topology).map((daemon) => ({
      ...daemon,
      pid: running.find((each) => isProcessOf(daemon, each))?.pid,
      dataDir: dataDirectoryOf(daemon, conf.with(this.settingsOf(daemon))),
    }));
  }

  async start(daemons: readonly Placement[]): Promise<void> {
    const conf = await this.configuration();
    // Checked first, since workers would otherwise join whichever cluster holds the masters' ports.
    for (const daemon of daemons) {
      const own = conf.with(this.settingsOf(daemon));
      await checkPortsFree(
        daemon,
        PORTS[daemon.role].map((port) => configuredPort(own, daemon, port)),
      );
    }
    const env = daemonEnvironment(this.home);
    await Promise.all(daemons.map((daemon) => launchDaemon(daemon, this.settingsOf(daemon), env)));
  }

  async stop(daemons: readonly Placement[], signal: StopSignal): Promise<Placement[]> {
    const chosen = processesOf(this.home).filter((each) =>
      daemons.some((daemon) => isProcessOf(daemon, each)),
    );
    await Promise.all(chosen.map(({ pid }) => endProcess(pid, signal)));
    return daemons.filter((daemon) => chosen.some((each) => isProcessOf(daemon, each)));
  }

  lastWords(daemon: Placement): Promise<string> {
    return Promise.resolve(lastWordsIn(outFileOf(daemon, daemonEnvironment(this.home))));
  }

  runOnMaster(command: readonly string[], options: RunOptions): Promise<RunResult> {
    return runCommand(command, { ...options, env: { ...clientEnvironment(this.home), ...options.env } });
  }

  /** SIGTERM, so that workers end their tasks. */
  async destroy(): Promise<void> {
    await Promise.all(processesOf(this.home).map(({ pid }) => endProcess(pid, 'SIGTERM')));
  }

  private settingsOf(daemon: Placement): Settings {
    const ownPorts = isWorkerRole(daemon.role) ? PORTS[daemon.role] : [];
    return {
      [nodeName.key]: daemon.host,
      [HOME_KEY]: this.home,
      [storageRoot.key]: join(this.home, NODES_DIRECTORY, daemon.host),
      ...(daemon.nameService && { 'dfs.nameservice.id': daemon.nameService }),
      ...Object.fromEntries(
        ownPorts.map((port) =>
          portSetting(daemon, port, { host: LOOPBACK, port: this.record.ports[portId(daemon, port)] }),
        ),
      ),
    };
  }
}

function isProcessOf({ role, host }: Placement, running: DaemonProcess): boolean {
  return running.role === role && hasSetting(running, nodeName.key, host);
}
