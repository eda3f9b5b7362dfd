// The entry point of dist/runtime.mjs, which workers start as a task process or an ApplicationMaster.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { obeyFaultsAsTask } from '../../cluster/chaos/injection/in-task.ts';
import { Configuration } from '../../common/config/configuration.ts';
import { messageOf } from '../../common/errors.ts';
import { silentLogger } from '../../common/logging.ts';
import { systemPlatform } from '../../common/platform/system-platform.ts';
import { explainFailure } from '../../mapreduce/client/explain-failure.ts';
import { decodeStored, type StagedJob } from '../../mapreduce/history/job-journal.ts';
import { STAGED_JOB_LINK } from '../../mapreduce/hosts/appmaster/launch-context.ts';
import { BUNDLE_NAME } from '../../mapreduce/hosts/job-description.ts';
import { openFileSystems } from '../file-systems.ts';
import { loadBuiltIn, loadBundle } from './programs.ts';

const fileSystems = openFileSystems(new Configuration(), systemPlatform, 'tusker');

async function runTasks(): Promise<void> {
  const { serveTasks } = await import('../../mapreduce/hosts/task-process/serve-tasks.ts');
  const bundlePath = resolve(BUNDLE_NAME);
  const shipped = new Set(readdirSync('.'));
  await serveTasks({
    fileSystems,
    load({ builtIn }) {
      // A script that appends to a file of its own must not find the last task's.
      for (const name of readdirSync('.'))
        if (!shipped.has(name)) rmSync(name, { recursive: true, force: true });
      return builtIn === undefined ? loadBundle(bundlePath) : loadBuiltIn(builtIn);
    },
    explain: (error) => explainFailure(error, bundlePath),
  });
}

async function runMaster(): Promise<void> {
  const { runAppMaster } = await import('../../mapreduce/hosts/appmaster/app-master.ts');
  const staged = decodeStored<StagedJob>(readFileSync(STAGED_JOB_LINK), STAGED_JOB_LINK);
  const write = (level: string) => (message: string, cause?: unknown) =>
    console.error(new Date().toISOString(), level, message, ...(cause ? [cause] : []));
  const log = { ...silentLogger, info: write('INFO'), warn: write('WARN'), error: write('ERROR') };
  await runAppMaster({ staged, fileSystems, log, environment: process.env });
}

// Node queues what a pipe cannot take at once. A busy task would pile its prints up in memory, and lose them at exit.
for (const stream of [process.stdout, process.stderr]) {
  (stream as { _handle?: { setBlocking?(blocks: boolean): void } })._handle?.setBlocking?.(true);
}

// The user's code may have left timers or sockets behind, so the process does not wait to fall idle.
try {
  obeyFaultsAsTask();
  await (process.argv[2] === 'master' ? runMaster() : runTasks());
  process.exit(0);
} catch (error) {
  process.stderr.write(`${messageOf(error)}\n`);
  process.exit(1);
}
