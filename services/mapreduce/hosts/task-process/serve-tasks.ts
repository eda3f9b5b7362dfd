import { parseAddress } from '../../../common/address.ts';
import { Configuration } from '../../../common/config/configuration.ts';
import { nodeName } from '../../../common/config/core-settings.ts';
import { illegalArgument } from '../../../common/errors.ts';
import type { FileSystems } from '../../../common/fs/file-systems.ts';
import { RpcClient } from '../../../common/rpc/client.ts';
import type { Proxy } from '../../../common/rpc/protocol.ts';
import { isJob } from '../../api/job.ts';
import { isPermanentFailure, runTask } from '../../task/run-task.ts';
import type { SortMemory } from '../../task/sort/map-buffer.ts';
import type { TaskSpec, Umbilical } from '../../task/umbilical.ts';
import { configurationOf, type JobCode } from '../job-description.ts';
import { UmbilicalProtocol, type Welcome } from '../protocols.ts';
import {
  DIRECTORIES_VARIABLE,
  mapOutputRoot,
  requiredVariable,
  TICKET_VARIABLE,
  UMBILICAL_VARIABLE,
} from '../task-command.ts';

export interface TaskProcessOptions {
  readonly fileSystems: FileSystems;
  /** Called for each task, so that none sees the variables or the files of an earlier one. */
  readonly load: (code: JobCode) => Promise<Readonly<Record<string, unknown>>>;
  readonly explain: (error: unknown) => string;
}

type Master = Proxy<typeof UmbilicalProtocol>;

/** Runs one job's tasks in this process, one after another, until the master has no more or one fails. */
export async function serveTasks(options: TaskProcessOptions): Promise<void> {
  const { platform, user } = options.fileSystems.context;
  const address = parseAddress(requiredVariable(UMBILICAL_VARIABLE));
  const ticket = requiredVariable(TICKET_VARIABLE);
  const peerName = "the job's master";
  const client = new RpcClient({ address, user, conf: new Configuration(), platform, peerName });
  const master = client.proxy(UmbilicalProtocol);
  const welcome = await master.join({ ticket });
  // Node hands an unawaited rejection to this event too.
  const strayError = new Promise<never>((_, reject) => process.on('uncaughtException', reject));
  try {
    await Promise.race([runTasks(welcome, master, ticket, options), strayError]);
  } catch (error) {
    await master.fail({ ticket, reason: options.explain(error), isHopeless: isPermanentFailure(error) });
  }
}

async function runTasks(
  welcome: Welcome,
  master: Master,
  ticket: string,
  options: TaskProcessOptions,
): Promise<void> {
  const { code, user, host } = welcome;
  const conf = configurationOf(welcome).set(nodeName, host);
  const [applicationDirectory] = requiredVariable(DIRECTORIES_VARIABLE).split(',');
  const dismissed = new AbortController();
  const surroundings = {
    fileSystems: options.fileSystems.with({ conf, user, isForJob: true }),
    umbilical: umbilicalTo(master, ticket, dismissed),
    workDirectory: process.cwd(),
    outputRoot: mapOutputRoot(applicationDirectory),
    shuffleKey: Buffer.from(welcome.shuffleKey, 'hex'),
    signal: dismissed.signal,
  };
  let sortMemory: SortMemory = {};
  for (let spec: TaskSpec | undefined = welcome.task; spec;) {
    const job = (await options.load(code))[code.exportName];
    if (!isJob(job))
      throw illegalArgument(`The export "${code.exportName}" is not a job in the task's process`);
    // A reduce needs the room for its shuffle.
    if (spec.kind === 'reduce') sortMemory = {};
    const status = await runTask({ ...surroundings, job, spec, sortMemory, conf: conf.with() });
    ({ next: spec } = await master.succeed({ ticket, status }));
  }
}

function umbilicalTo(master: Master, ticket: string, dismissed: AbortController): Umbilical {
  return {
    report(status) {
      // The task may hold the thread for long after this, so the call cannot wait for a turn or a deadline.
      master
        .report({ ticket, status }, { immediate: true, timeoutMs: Infinity })
        .catch((error: unknown) => dismissed.abort(error));
    },
    mapCompletions: (from, signal) => master.mapCompletions({ ticket, from }, { signal }),
    async reportFetchFailure(mapAttemptId, reason) {
      await master.reportFetchFailure({ ticket, mapAttemptId, reason });
    },
    canCommit: async () => (await master.canCommit({ ticket })).isAllowed,
  };
}
