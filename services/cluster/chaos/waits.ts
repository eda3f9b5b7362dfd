import { setTimeout as delay } from 'node:timers/promises';
import { fileNotFound, illegalArgument, messageOf, timedOut } from '../../common/errors.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import { displayName, ipcAddress, type DatanodeId } from '../../hdfs/protocol/blocks.ts';
import { replicaProtocol } from '../../hdfs/protocol/datanode-services.ts';
import { FsckProtocol, fsckPages } from '../../hdfs/protocol/fsck-protocol.ts';
import { hasEnded } from '../../mapreduce/history/job-record.ts';
import { unknownJob } from '../../mapreduce/hosts/protocols.ts';
import { waitUntilReady } from '../readiness.ts';
import { selectDaemons } from '../topology.ts';
import { withHdfs, withJobs, type HdfsLocation } from './clients.ts';
import { isCut, readFaults } from './faults.ts';
import type { WaitRequest } from './requests.ts';
import type { Site } from './sites/site.ts';
import { findNode, hostsOf } from './targets.ts';

const DEFAULT_LIMIT_MS = 120_000;
const POLL_MS = 100;

/** Repeats `check`, which rejects with what is still missing. A mistake of the caller's ends the wait at once. */
export async function until<T>(limitMs: number, check: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + limitMs;
  for (;;) {
    try {
      return await check();
    } catch (cause) {
      if ([illegalArgument, fileNotFound, unknownJob].some((kind) => kind.is(cause))) throw cause;
      if (performance.now() > deadline)
        throw timedOut(`Still waiting after ${limitMs / 1000} s: ${messageOf(cause)}`, { cause });
    }
    await delay(POLL_MS);
  }
}

/** The NameNode goes on counting a lost node's replicas until it declares the node dead. */
async function healthyDataNodes(site: Site): Promise<string[]> {
  const faults = readFaults(site.faultsDirectory);
  const master = site.placements[0].host;
  const running = (await site.observe()).filter(
    ({ role, state }) => role === 'datanode' && state === 'running',
  );
  return hostsOf(running).filter((host) => !isCut(faults, host, master) && !isCut(faults, master, host));
}

/** A scan reports damage that nobody has come upon yet, and finds none once it is repaired. */
async function checkUndamaged(
  { fileSystems }: HdfsLocation,
  node: DatanodeId,
  timeoutMs: number,
): Promise<void> {
  const client = new RpcClient({
    ...fileSystems.context,
    address: ipcAddress(node),
    peerName: 'the DataNode',
  });
  const { damaged } = await client
    .proxy(replicaProtocol)
    .scanBlocks({}, { timeoutMs })
    .finally(() => client.close());
  if (damaged > 0) throw new Error(`${displayName(node)} has ${damaged} damaged replicas`);
}

async function checkReplicated(site: Site, found: HdfsLocation, limitMs: number): Promise<string> {
  const healthy = await healthyDataNodes(site);
  const holders = new Map<string, DatanodeId>();
  let count = 0;
  for await (const { entries } of fsckPages(found.fs.rpc.proxy(FsckProtocol), found.path)) {
    for (const { path, replication, blocks } of entries) {
      const wanted = Math.max(1, Math.min(replication, healthy.length));
      for (const { block, replicas } of blocks.filter((each) => !each.underConstruction)) {
        const good = replicas.filter(
          ({ state, node }) => state === 'LIVE' && healthy.includes(displayName(node)),
        );
        if (good.length < wanted)
          throw new Error(`blk_${block.blockId} of ${path} has ${good.length} of ${wanted} replicas`);
        for (const { node } of good) holders.set(node.datanodeUuid, node);
        count++;
      }
    }
  }
  for (const node of holders.values()) await checkUndamaged(found, node, limitMs);
  return `All ${count} blocks under ${found.path} are fully replicated.`;
}

async function checkLiveness({ fs }: HdfsLocation, host: string, type: 'LIVE' | 'DEAD'): Promise<string> {
  const { nodes } = await fs.namenode.getDatanodeReport({ type: 'LIVE' });
  const isLive = nodes.some(({ id }) => displayName(id) === host);
  const verdict = `The NameNode counts ${host} as ${isLive ? 'live' : 'dead'}`;
  if (isLive !== (type === 'LIVE')) throw new Error(verdict);
  return `${verdict}.`;
}

/** Without an id, it follows the newest job that is running, or else the next. */
function untilMapped(site: Site, limitMs: number, percent: number, id?: string): Promise<string> {
  return withJobs(site.conf, (jobs) =>
    until(limitMs, async () => {
      id ??= (await jobs.list(false)).at(-1)?.id;
      if (!id) throw new Error('no job is running');
      const job = await jobs.record(id);
      const reached = `${id} is ${Math.floor(100 * job.progress.map)}% mapped`;
      if (100 * job.progress.map >= percent) return `${reached}.`;
      throw hasEnded(job) ? illegalArgument(`${reached}, and has ended as ${job.state}`) : new Error(reached);
    }),
  );
}

export async function waitFor(site: Site, request: WaitRequest): Promise<string> {
  const { conf, placements } = site;
  const limitMs = request.timeoutMs ?? DEFAULT_LIMIT_MS;
  switch (request.action) {
    case 'wait-replicated':
      return withHdfs(conf, request.path ?? '/', (found) =>
        until(limitMs, () => checkReplicated(site, found, limitMs)),
      );
    case 'wait-dead':
    case 'wait-live': {
      const [{ host }] = selectDaemons(placements, 'datanode', findNode(placements, request.node));
      const type = request.action === 'wait-dead' ? 'DEAD' : 'LIVE';
      return withHdfs(conf, '/', (found) => until(limitMs, () => checkLiveness(found, host, type)));
    }
    case 'wait-mapped':
      return untilMapped(site, limitMs, request.percent ?? 50, request.job);
    case 'wait-ready':
      await waitUntilReady(
        conf,
        (await site.observe()).filter(({ state }) => state === 'running'),
        { limitMs },
      );
      return 'The cluster is ready.';
  }
}
