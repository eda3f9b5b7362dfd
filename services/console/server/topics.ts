/** How each thing that a page can watch is read. */
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { illegalArgument } from '../../common/errors.ts';
import { parseRequest } from '../../common/parse-request.ts';
import { clientDatanodeProtocol } from '../../hdfs/protocol/datanode-services.ts';
import type { MappedBlock, PathPage, Replica } from '../../hdfs/protocol/inspection-protocol.ts';
import type { Topic, Topics, WatchKey } from '../views.ts';
import type { Connections } from './connections.ts';
import { hdfsPath, jobId } from './inputs.ts';
import type { ConsoleOptions } from './options.ts';
import { TAIL_BYTES, tailOf } from './tail.ts';

const REPLICA_TIMEOUT_MS = 500;

interface Reader<T extends Topic> {
  readonly request: z.ZodType<Topics[T]['request']>;
  read(
    request: Topics[T]['request'],
    cluster: Connections,
    options: ConsoleOptions,
  ): Promise<Topics[T]['view']>;
}

/** Only the nodes of a pipeline know how far it has filled. */
async function withFill(page: PathPage, block: MappedBlock, cluster: Connections): Promise<MappedBlock> {
  const measure = async (replica: Replica): Promise<Replica> => {
    const node = page.nodes.find(({ name }) => name === replica.node);
    if (replica.state !== 'writing' || node?.liveness !== 'live') return replica;
    const asked = { poolId: page.poolId, blockId: block.id, generationStamp: block.stamp, numBytes: 0 };
    return cluster
      .proxy(clientDatanodeProtocol, node.ipc, 'the DataNode')
      .getReplicaVisibleLength({ block: asked }, { timeoutMs: REPLICA_TIMEOUT_MS })
      .then(
        ({ length }) => ({ ...replica, length }),
        // The writer may not have reached this node yet.
        () => replica,
      );
  };
  return { ...block, replicas: await Promise.all(block.replicas.map(measure)) };
}

async function tailOfFile(path: string): Promise<string> {
  const { size } = await stat(path);
  return tailOf(createReadStream(path, { start: Math.max(0, size - TAIL_BYTES - 1) }));
}

const READERS: { [T in Topic]: Reader<T> } = {
  storage: { request: z.null(), read: (_, { namenode }) => namenode.getOverview({}) },
  journal: { request: z.null(), read: (_, { namenode }) => namenode.getJournal({}) },
  path: {
    request: z.object({ path: hdfsPath, offset: z.int().min(0), prefix: z.string() }),
    async read(request, cluster) {
      const page = await cluster.namenode.getPage(request);
      return {
        ...page,
        blocks: await Promise.all(page.blocks.map((block) => withFill(page, block, cluster))),
      };
    },
  },
  compute: { request: z.null(), read: (_, { jobs }) => jobs.overview() },
  job: { request: z.object({ id: jobId }), read: ({ id }, { jobs }) => jobs.job(id) },
  containers: { request: z.object({ id: jobId }), read: ({ id }, { jobs }) => jobs.containers(id) },
  log: {
    request: z.object({ id: jobId, container: z.string().regex(/^[\w-]+$/) }),
    read: ({ id, container }, { jobs }) => tailOf(jobs.log(id, container)),
  },
  daemon: {
    request: z.null(),
    read: async (_, __, { beans, logFile }) => ({
      beans: await beans(),
      log: logFile && (await tailOfFile(logFile)),
    }),
  },
};

export async function readTopic(
  key: WatchKey,
  cluster: Connections,
  options: ConsoleOptions,
): Promise<unknown> {
  const [topic, request] = parseRequest(z.tuple([z.string(), z.unknown()]), JSON.parse(key));
  if (!Object.hasOwn(READERS, topic)) throw illegalArgument(`There is no topic "${topic}"`);
  const reader: Reader<Topic> = READERS[topic as Topic];
  return reader.read(parseRequest(reader.request, request), cluster, options);
}
