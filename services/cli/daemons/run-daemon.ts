import { obeyFaultsAsDaemon } from '../../cluster/chaos/injection/in-daemon.ts';
import { ROLES, type Role, type StartReport } from '../../cluster/roles.ts';
import { nodeName } from '../../common/config/core-settings.ts';
import type { Daemon, DaemonContext } from '../../common/daemon.ts';
import { illegalArgument, messageOf, toError } from '../../common/errors.ts';
import { withDeadline } from '../../common/platform/clock.ts';
import type { Command } from '../command.ts';
import { applyGenericOptions } from '../generic-options.ts';
import { misspeltKeys } from '../misspelt-keys.ts';
import { openDaemonLog } from './daemon-log.ts';

const STOP_LIMIT_MS = 8000;

type Ending = { readonly signal: string } | { readonly fault: Error };

/** The command that runs one daemon in the foreground, until a signal or a fault ends it. */
export function daemonCommand(role: Role, start: (context: DaemonContext) => Promise<Daemon>): Command {
  return async (commandLine, { configuration, platform, stderr }) => {
    const { title } = ROLES[role];
    const { conf, args } = await applyGenericOptions(await configuration(), commandLine);
    if (args.length > 0) throw illegalArgument(`${role}: unexpected argument "${args[0]}"`);
    const log = openDaemonLog(role, conf, process.send !== undefined);
    const exit = async (code: number): Promise<never> => {
      await log.flush();
      process.exit(code);
    };

    const { ended, halt } = watchForEnding();
    log.info(`Starting on ${conf.get(nodeName)} as process ${process.pid}`);
    for (const hint of misspeltKeys(conf)) log.warn(hint);
    const context: DaemonContext = {
      ...{ conf, log, halt },
      platform: obeyFaultsAsDaemon(role, conf, platform, log),
      openPages: async (beans) => (await import('./console.ts')).consoleOf(role, context, log.file, beans),
    };
    let daemon: Daemon | undefined;
    try {
      daemon = await Promise.race([start(context), ended.then(beforeStart)]);
    } catch (error) {
      const reason = messageOf(error);
      log.error(`Cannot start: ${reason}`);
      stderr.write(`The ${title} cannot start: ${reason}\n`);
      await tellLauncher({ started: false, reason });
      return exit(1);
    }
    if (daemon) await tellLauncher({ started: true });

    const ending = await ended;
    if ('fault' in ending) {
      log.error('Stopping after a fault', ending.fault);
      stderr.write(`${ending.fault.message}\n`);
    } else {
      log.info(`Stopping on ${ending.signal}`);
    }
    try {
      const late = (): Error => new Error(`still busy after ${STOP_LIMIT_MS} ms`);
      if (daemon) await withDeadline(platform.clock, STOP_LIMIT_MS, daemon.stop(), late);
    } catch (error) {
      log.error('Did not stop cleanly', error);
      return exit(1);
    }
    return exit('fault' in ending ? 1 : 0);
  };
}

function watchForEnding(): { ended: Promise<Ending>; halt: (cause: unknown) => void } {
  let end: (ending: Ending) => void;
  const ended = new Promise<Ending>((resolve) => (end = resolve));
  const halt = (cause: unknown): void => end({ fault: toError(cause) });
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => end({ signal }));
  process.on('uncaughtException', halt);
  return { ended, halt };
}

/** A daemon that is still waiting for its master can be told to stop, too. */
function beforeStart(ending: Ending): undefined {
  if ('fault' in ending) throw ending.fault;
}

/** The callback also takes the error of a launcher that has gone, which is no reason to stop. */
function tellLauncher(report: StartReport): Promise<void> {
  return new Promise((resolve) => {
    if (process.send) process.send(report, () => resolve());
    else resolve();
  });
}
