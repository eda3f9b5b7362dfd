import { setTimeout as delay } from 'node:timers/promises';
import { illegalArgument, messageOf } from '../../../common/errors.ts';
import { replication } from '../../../hdfs/settings.ts';
import { describeDaemon, ROLES } from '../../roles.ts';
import { among, type Placement } from '../../topology.ts';
import type { Chaos } from '../chaos.ts';
import { findTarget } from '../targets.ts';
import { Load, type ChaosSubject } from './load.ts';
import type { ChaosReport, PlayedFault } from './report.ts';
import { planFaults, type PlannedFault } from './schedule.ts';

export const RUN_DEFAULTS = { seconds: 60, restMs: 50 };

export interface RunChaosOptions extends Partial<typeof RUN_DEFAULTS> {
  readonly seed: number;
  /** Targets that are never ended, so that their memory can be watched over the whole run. */
  readonly spare?: readonly string[];
  readonly onFault?: (fault: PlayedFault) => void;
}

/** The daemons that are down although the fault was not meant to end them. */
async function bystandersOf(chaos: Chaos, { victims }: PlannedFault): Promise<Placement[]> {
  // With the master's node down, containers cannot be asked.
  const daemons = (await chaos.status().catch(() => undefined))?.daemons ?? [];
  return daemons.filter((daemon) => daemon.state === 'down' && !among(victims)(daemon));
}

/** Gives what went wrong. */
async function play(
  { chaos }: ChaosSubject,
  load: Load,
  fault: PlannedFault,
  holdMs: number,
): Promise<string[]> {
  await fault.cause(chaos, load.pinnedFile);
  await delay(holdMs);
  let down = await bystandersOf(chaos, fault);
  // On a starved machine, a container that is slow to answer looks down once.
  if (down.length > 0) down = down.filter(among(await bystandersOf(chaos, fault)));
  await chaos.heal();
  await chaos.untilReady();
  await chaos.untilReplicated(load.directory);
  return down.map((daemon) => `${describeDaemon(daemon)} went down under ${fault.command}`);
}

/** Plays a seeded schedule of faults under load, one at a time, and checks that nothing was lost. */
export async function runChaos(subject: ChaosSubject, options: RunChaosOptions): Promise<ChaosReport> {
  const { seed, seconds = RUN_DEFAULTS.seconds, restMs = RUN_DEFAULTS.restMs, spare = [], onFault } = options;
  const { daemons, faults: inForce } = await subject.chaos.status();
  if (inForce.length > 0 || daemons.some(({ state }) => state !== 'running'))
    throw illegalArgument('A run needs a whole cluster to begin with. Type: tusker chaos heal');
  const spared = spare.flatMap((target) => findTarget(daemons, target));
  const dataNodes = daemons.filter(({ role }) => role === 'datanode').length;
  const schedule = planFaults(seed, daemons, spared, Math.min(dataNodes, subject.conf.get(replication)) > 1);
  const withJobs = daemons.some(({ role }) => ROLES[role].program !== 'hdfs');
  const load = await Load.start(subject, { seed, restMs, withJobs });

  const startedAt = performance.now();
  const elapsedMs = (): number => Math.round(performance.now() - startedAt);
  const faults: PlayedFault[] = [];
  const problems: string[] = [];
  try {
    do {
      const fault = schedule.next().value;
      const holdMs = Math.max(0, Math.min(fault.holdMs, 1000 * seconds - elapsedMs()));
      const played = { atMs: elapsedMs(), command: fault.command, holdMs };
      faults.push(played);
      onFault?.(played);
      problems.push(...(await play(subject, load, fault, holdMs)));
    } while (elapsedMs() < 1000 * seconds);
  } catch (error) {
    problems.push(`After ${faults.at(-1)?.command}: ${messageOf(error)}`);
  }
  const recovery = {
    name: 'The cluster recovered from each fault',
    detail: `${faults.length} faults`,
    problems,
  };
  const checks = [recovery, ...(await load.finish())];
  const { acknowledged, failures, directory } = load;
  const passed = checks.every((check) => check.problems.length === 0);
  return { seed, passed, durationMs: elapsedMs(), directory, faults, acknowledged, failures, checks };
}
