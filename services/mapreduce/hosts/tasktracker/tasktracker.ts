import { nodeAddress, nodeName } from '../../../common/config/core-settings.ts';
import type { Daemon, DaemonContext } from '../../../common/daemon.ts';
import { illegalArgument, toError } from '../../../common/errors.ts';
import type { FileSystems } from '../../../common/fs/file-systems.ts';
import { startDaemonWeb } from '../../../common/http/daemon-web.ts';
import { ContainerRuntime } from '../../../yarn/containers/index.ts';
import { inheritedVariables } from '../../../yarn/settings.ts';
import { TASK_LOG_PATH } from '../protocols.ts';
import {
  jobTrackerAddress,
  localDirectories,
  taskLogDirectory,
  taskTrackerWebAddress,
  trackerSlots,
} from '../settings.ts';
import { TaskLauncher } from '../task-launcher.ts';
import { Teardown } from '../../../common/teardown.ts';
import { serveTaskLogs, sweepTaskLogs } from './task-logs.ts';
import { TrackerLink } from './tracker-link.ts';

/** Hadoop 1's worker: it starts the task processes that the JobTracker orders, and serves their output. */
export function startTaskTracker(context: DaemonContext, fileSystems: FileSystems): Promise<Daemon> {
  const { conf, log, halt } = context;
  return Teardown.guard(async (teardown) => {
    const host = conf.get(nodeName);
    const slots = conf.get(trackerSlots);
    if (slots < 1) throw illegalArgument(`${trackerSlots.key} must be at least 1`);
    const logDirectory = conf.get(taskLogDirectory);
    const [localDirectory] = conf.get(localDirectories);
    const runtime = await ContainerRuntime.start({ localDirectory, logDirectory, fileSystems, log });
    teardown.add(() => runtime.stop());
    const sweeper = sweepTaskLogs(context);
    teardown.add(() => sweeper.cancel());

    const umbilical = conf.get(jobTrackerAddress);
    const link = new TrackerLink(context);
    const launcher = new TaskLauncher({
      ...{ runtime, log, umbilical },
      environment: Object.fromEntries(conf.get(inheritedVariables).map((name) => [name, process.env[name]])),
      onEnd: (end) => link.containerEnded(end),
    });
    const server = await startDaemonWeb(context, conf.get(taskTrackerWebAddress).port, {
      routes: { mapOutput: launcher.shuffle, [TASK_LOG_PATH.slice(1)]: serveTaskLogs(logDirectory) },
      beans: () => ({
        'service=TaskTracker,name=TaskTrackerMetrics': { slots, tasks_running: launcher.runningTasks },
      }),
    });
    teardown.add(() => server.close());

    const web = { host: conf.get(nodeAddress), port: server.address.port };
    const linked = link.run({ host, slots, web }, launcher).catch((error: unknown) => halt(toError(error)));
    teardown.add(() => {
      link.stop();
      return linked;
    });
    return { stop: () => teardown.run() };
  });
}
