import type { Configuration } from '../../../common/config/configuration.ts';
import type { LaunchContextInput } from '../../../yarn/protocol/index.ts';
import type { JobFile } from '../job-description.ts';
import { nodeCommand } from '../settings.ts';

export const RUNTIME_LINK = '.tusker-runtime.mjs';
export const STAGED_JOB_LINK = 'job.json';

/** On Tusker's own workers, the runtime finds native packages such as SQLite in Tusker's installation. */
const NODE_PATH = '$TUSKER_HOME/node_modules:$TUSKER_HOME/..';

/** How any NodeManager, Tusker's or Apache's, starts the runtime with these arguments of Node's. */
export function nodeLaunchContext(
  conf: Configuration,
  args: readonly string[],
  files: readonly JobFile[],
  variables: Readonly<Record<string, string>> = {},
): LaunchContextInput {
  return {
    commands: ['exec', conf.get(nodeCommand), ...args, '1><LOG_DIR>/stdout', '2><LOG_DIR>/stderr'],
    environment: Object.entries({ ...variables, NODE_PATH }),
    resources: files.map(({ linkName, ...file }) => [linkName, { ...file, visibility: 'APPLICATION' }]),
  };
}
