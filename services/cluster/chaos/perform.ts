import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { fileNotFound, illegalArgument } from '../../common/errors.ts';
import { displayName } from '../../hdfs/protocol/blocks.ts';
import { FsckProtocol, type FsckBlock } from '../../hdfs/protocol/fsck-protocol.ts';
import { replaceText } from '../generated-settings.ts';
import { ROLES } from '../roles.ts';
import { among, selectDaemons, type Placement } from '../topology.ts';
import { withHdfs, withJobs } from './clients.ts';
import { describeFaults, FAULTS_FILE, isCut, NO_FAULTS, readFaults, type Faults } from './faults.ts';
import type { ChaosRequest, ReplicaRequest } from './requests.ts';
import type { ObservedDaemon, Site } from './sites/site.ts';
import { findNode, findTarget, hostsOf, targetOf } from './targets.ts';
import { waitFor } from './waits.ts';

export interface ChaosStatus {
  readonly daemons: readonly ObservedDaemon[];
  /** A line for each fault of a network or a disk that is in force. */
  readonly faults: readonly string[];
}

const DONE = { kill: 'Killed', pause: 'Paused', resume: 'Resumed', restart: 'Restarted' };

export function describeDone(action: keyof typeof DONE, daemons: readonly Placement[]): string {
  return `${DONE[action]} ${daemons.map(targetOf).join(', ')}.`;
}

export async function statusOf(site: Site): Promise<ChaosStatus> {
  return { daemons: await site.observe(), faults: describeFaults(readFaults(site.faultsDirectory)) };
}

async function signal(site: Site, action: keyof typeof DONE, target: string): Promise<string> {
  const chosen = findTarget(site.placements, target);
  const alive = (await site.observe()).filter(among(chosen)).filter(({ state }) => state !== 'down');
  if (action !== 'restart' && alive.length === 0) return `${target} is down.`;
  await site.order(alive, { action: action === 'restart' ? 'kill' : action });
  if (action === 'restart') await site.order(chosen, { action: 'start' });
  return describeDone(action, action === 'restart' ? chosen : alive);
}

function findBlock(site: Site, { path: location, block: index = 0 }: ReplicaRequest): Promise<FsckBlock> {
  const id = /^blk_(\d+)(_\d+)?$/.exec(location)?.[1];
  return withHdfs(site.conf, id ? '/' : location, async ({ fs, path }) => {
    const facts = fs.rpc.proxy(FsckProtocol);
    const file = id
      ? (await facts.findBlock({ blockId: Number(id) })).file
      : (await facts.walk({ path })).entries[0];
    if (!file) throw fileNotFound(`Block ${location} does not exist`);
    if (file.isDirectory) throw illegalArgument(`${path} is a directory`);
    const block = file.blocks.at(id ? 0 : index);
    if (block) return block;
    throw illegalArgument(`${path} has no block ${index}: it has ${file.blocks.length}, counted from 0`);
  });
}

async function damage(site: Site, request: ReplicaRequest): Promise<string> {
  const { block, replicas } = await findBlock(site, request);
  const holders = replicas.map(({ node }) => displayName(node)).sort();
  const host = request.node === undefined ? holders[0] : findNode(site.placements, request.node);
  if (!holders.includes(host))
    throw illegalArgument(
      `blk_${block.blockId} has replicas only on: ${holders.join(', ') || 'no live node'}`,
    );
  const action = request.action === 'corrupt-replica' ? 'corrupt' : 'delete';
  await site.order(selectDaemons(site.placements, 'datanode', host), { action, blockId: block.blockId });
  return `${action === 'corrupt' ? 'Corrupted' : 'Deleted'} the replica of blk_${block.blockId} on ${host}.`;
}

/** `id` is an attempt's or a job's. Without one, the newest running job is meant. */
function killTask({ conf }: Site, id?: string): Promise<string> {
  return withJobs(conf, async (jobs) => {
    const runningAttempt = async (job?: string): Promise<string> => {
      if (!job) throw illegalArgument('No job is running');
      // The one with most left to do is least likely to end before the kill arrives.
      const [attempt] = (await jobs.record(job)).attempts
        .filter(({ state }) => state === 'RUNNING')
        .sort((first, second) => first.progress - second.progress);
      if (!attempt) throw illegalArgument(`${job} has no running attempt that Tusker can see`);
      return attempt.id;
    };
    const attempt = id?.startsWith('attempt_')
      ? id
      : await runningAttempt(id ?? (await jobs.list(false)).at(-1)?.id);
    await jobs.endAttempt(attempt, 'KILLED');
    return `Killed ${attempt}.`;
  });
}

function writeFaults(site: Site, faults: Faults): void {
  // Whoever may not write here has no token either, and is told why.
  site.token();
  replaceText(join(site.faultsDirectory, FAULTS_FILE), JSON.stringify(faults));
}

/** Gives the new faults in words. */
function impose(site: Site, added: Partial<Faults>): string {
  const { cuts, nodeAt, delays, fullDisks, breaks } = { ...NO_FAULTS, ...added };
  const before = readFaults(site.faultsDirectory);
  writeFaults(site, {
    cuts: [...before.cuts, ...cuts.filter(({ from, to }) => !isCut(before, from, to))],
    nodeAt: { ...before.nodeAt, ...nodeAt },
    delays: [...before.delays.filter(({ host }) => host !== delays.at(0)?.host), ...delays],
    fullDisks: [...before.fullDisks.filter((each) => !among(fullDisks)(each)), ...fullDisks],
    breaks: [...before.breaks, ...breaks],
  });
  return `${describeFaults({ ...NO_FAULTS, ...added }).join('; ')}.`;
}

async function partition(
  site: Site,
  names: string[],
  otherNames?: string[],
  oneWay = false,
): Promise<string> {
  const find = (name: string): string => findNode(site.placements, name);
  const side = names.map(find);
  const others = otherNames?.map(find) ?? hostsOf(site.placements).filter((host) => !side.includes(host));
  if (others.length === 0 || others.some((host) => side.includes(host)))
    throw illegalArgument('A partition needs two sides, with no node on both');
  const outwards = side.flatMap((from) => others.map((to) => ({ from, to })));
  const inwards = oneWay ? [] : outwards.map(({ from, to }) => ({ from: to, to: from }));
  return impose(site, { cuts: [...outwards, ...inwards], nodeAt: await site.locateNodes() });
}

function fillDisk(site: Site, target: string): string {
  const fullDisks = findTarget(site.placements, target).filter(({ role }) => ROLES[role].program === 'hdfs');
  if (fullDisks.length === 0)
    throw illegalArgument(`Only the disks of HDFS can be filled, and ${target} has none`);
  return impose(site, { fullDisks });
}

async function heal(site: Site): Promise<string> {
  writeFaults(site, NO_FAULTS);
  const daemons = await site.observe();
  const [paused, down] = ['paused', 'down'].map((wanted) => daemons.filter(({ state }) => state === wanted));
  await site.order(paused, { action: 'resume' });
  if (down.length > 0) await site.order(down, { action: 'start' });
  return 'Every daemon is running, and no fault is in force.';
}

/** Resolves with a sentence about what was done. */
export async function perform(site: Site, request: ChaosRequest): Promise<string> {
  const { placements } = site;
  switch (request.action) {
    case 'kill':
    case 'pause':
    case 'resume':
    case 'restart':
      return signal(site, request.action, request.target);
    case 'corrupt-replica':
    case 'delete-replica':
      return damage(site, request);
    case 'partition':
      return partition(site, request.nodes, request.others, request.oneWay);
    case 'slow':
      return impose(site, {
        delays: [{ host: findNode(placements, request.node), delayMs: request.delayMs }],
      });
    case 'fill-disk':
      return fillDisk(site, request.target);
    case 'fail-pipeline': {
      const [{ host }] = selectDaemons(placements, 'datanode', findNode(placements, request.node));
      return impose(site, { breaks: [{ id: randomUUID(), host, afterBytes: request.afterBytes }] });
    }
    case 'kill-task':
      return killTask(site, request.id);
    case 'heal':
      return heal(site);
    case 'token':
      return site.token();
    default:
      return waitFor(site, request);
  }
}
