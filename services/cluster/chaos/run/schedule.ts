import { randomInt, seededRandom } from '../../../common/platform/random.ts';
import { among, isWorkerRole, type Placement } from '../../topology.ts';
import type { Chaos } from '../chaos.ts';
import { hostsOf, targetOf } from '../targets.ts';
import { BLOCK_SIZE } from './file-load.ts';

const USUAL_HOLD_MS = 4000;
/** Past the time after which masters give a worker up. */
const LONG_HOLD_MS = 35_000;
const LONG_HOLD_SHARE = 0.1;

export interface PlannedFault {
  /** As it would follow `tusker chaos`. */
  readonly command: string;
  readonly holdMs: number;
  /** The daemons that may be down afterwards. */
  readonly victims: readonly Placement[];
  cause(chaos: Chaos, pinnedFile: string): Promise<string>;
}

type Fault = Pick<PlannedFault, 'command' | 'cause'> & Partial<Pick<PlannedFault, 'victims'>>;

/** The same seed and daemons give the same endless schedule. The `spared` are never ended. */
export function* planFaults(
  seed: number,
  all: readonly Placement[],
  spared: readonly Placement[],
  canLoseReplica: boolean,
): Generator<PlannedFault, never> {
  const random = seededRandom(~seed);
  const pick = <T>(items: readonly T[]): T => items[randomInt(random, items.length)];
  const workers = hostsOf(all.filter(({ role }) => isWorkerRole(role)));
  const pickTarget = (): [string, readonly Placement[]] => {
    const [kind, daemon] = [random.next(), pick(all)];
    if (kind < 0.1) return ['all', all];
    return kind < 0.5
      ? [daemon.host, all.filter(({ host }) => host === daemon.host)]
      : [targetOf(daemon), [daemon]];
  };

  const kill = (): Fault => {
    const [target, victims] = pickTarget();
    return { command: `kill ${target}`, victims, cause: (chaos) => chaos.kill(target) };
  };
  const pause = (): Fault => {
    const [target] = pickTarget();
    return { command: `pause ${target}`, cause: (chaos) => chaos.pause(target) };
  };
  const partition = (): Fault => {
    const [node, oneWay] = [pick(hostsOf(all)), random.next() < 0.4];
    const command = `partition ${node}${oneWay ? ' --one-way' : ''}`;
    return { command, cause: (chaos) => chaos.partition([node], { oneWay }) };
  };
  const slow = (): Fault => {
    const [node, delayMs] = [pick(hostsOf(all)), 20 + randomInt(random, 300)];
    return { command: `slow ${node} ${delayMs}`, cause: (chaos) => chaos.slow(node, delayMs) };
  };
  const fillDisk = (): Fault => {
    const daemon = pick(all.filter(({ role }) => role === 'datanode' || role === 'namenode'));
    const target = targetOf(daemon);
    const victims = daemon.role === 'namenode' ? [daemon] : [];
    return { command: `fill-disk ${target}`, victims, cause: (chaos) => chaos.fillDisk(target) };
  };
  const failPipeline = (): Fault => {
    const [node, bytes] = [pick(workers), randomInt(random, BLOCK_SIZE / 2)];
    return { command: `fail-pipeline ${node} ${bytes}`, cause: (chaos) => chaos.failPipeline(node, bytes) };
  };
  const corrupt = (): Fault => ({
    command: 'corrupt-replica',
    cause: (chaos, file) => chaos.corruptReplica(file),
  });
  const remove = (): Fault => ({
    command: 'delete-replica',
    cause: (chaos, file) => chaos.deleteReplica(file),
  });

  const kinds = [kill, kill, kill, pause, pause, slow, fillDisk, failPipeline];
  if (hostsOf(all).length > 1) kinds.push(partition, partition);
  if (canLoseReplica) kinds.push(corrupt, remove);
  for (;;) {
    const { victims = [], ...fault } = pick(kinds)();
    const holdMs = randomInt(random, USUAL_HOLD_MS) + (random.next() < LONG_HOLD_SHARE ? LONG_HOLD_MS : 0);
    if (!victims.some(among(spared))) yield { ...fault, victims, holdMs };
  }
}
