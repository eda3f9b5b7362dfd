// The entry point of dist/runtime.mjs, which workers start as a task process or an ApplicationMaster.
import { resolve } from 'node:path';
import { Configuration } from '../../common/config/configuration.ts';
import { messageOf } from '../../common/errors.ts';
import { systemPlatform } from '../../common/platform/system-platform.ts';
import { explainFailure } from '../../mapreduce/client/explain-failure.ts';
import { BUNDLE_NAME } from '../../mapreduce/hosts/job-description.ts';
import { openFileSystems } from '../file-systems.ts';
import { loadBuiltIn, loadBundle } from './programs.ts';

const fileSystems = openFileSystems(new Configuration(), systemPlatform, 'tusker');

async function runTasks(): Promise<void> {
  const { serveTasks } = await import('../../mapreduce/hosts/task-process/serve-tasks.ts');
  const bundlePath = resolve(BUNDLE_NAME);
  await serveTasks({
    fileSystems,
    load: ({ builtIn }) => (builtIn === undefined ? loadBundle(bundlePath) : loadBuiltIn(builtIn)),
    explain: (error) => explainFailure(error, bundlePath),
  });
}

// The user's code may have left timers or sockets behind, so the process does not wait to fall idle.
try {
  await runTasks();
  process.exit(0);
} catch (error) {
  process.stderr.write(`${messageOf(error)}\n`);
  process.exit(1);
}
