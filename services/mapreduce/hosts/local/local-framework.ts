import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { bindHost, nodeName } from '../../../common/config/core-settings.ts';
import { illegalArgument } from '../../../common/errors.ts';
import type { FileSystems } from '../../../common/fs/file-systems.ts';
import { silentLogger as log } from '../../../common/logging.ts';
import { bindServer } from '../../../common/platform/network.ts';
import { randomInt } from '../../../common/platform/random.ts';
import { RpcServer } from '../../../common/rpc/server.ts';
import { ContainerRuntime, type Container } from '../../../yarn/containers/index.ts';
import type { Framework } from '../../client/framework.ts';
import { fileSystemsFor, type JobDescription } from '../job-description.ts';
import type { JobMaster } from '../master/job-master.ts';
import { umbilicalHandlers } from '../master/task-process.ts';
import { UmbilicalProtocol } from '../protocols.ts';
import { localDirectories, localSlots } from '../settings.ts';
import { SlotPool } from '../slot-pool.ts';
import { TaskLauncher } from '../task-launcher.ts';

const LOOPBACK = '127.0.0.1';
const QUEUE = 'default';

export interface Terminal {
  readonly stdout: Writable;
  readonly stderr: Writable;
}

/** Runs jobs from the client's own process, on all of this machine's cores. What tasks print reaches `terminal`. */
export async function startLocalFramework(fileSystems: FileSystems, terminal: Terminal): Promise<Framework> {
  const { platform } = fileSystems.context;
  const conf = fileSystems.context.conf.with({ [bindHost.key]: LOOPBACK });
  const slots = conf.get(localSlots);
  if (slots < 1) throw illegalArgument(`${localSlots.key} must be at least 1`);
  const parent = conf.has(localDirectories) ? conf.get(localDirectories)[0] : tmpdir();
  await mkdir(parent, { recursive: true });
  const directory = await mkdtemp(join(parent, 'tusker-local-'));
  const runtime = await ContainerRuntime.start({
    localDirectory: directory,
    logDirectory: join(directory, 'logs'),
    fileSystems,
    log,
  });

  const pool = new SlotPool([{ name: QUEUE, share: 1, limit: 1 }]);
  const handlers = umbilicalHandlers((id) => pool.masterOf(id));
  const server = new RpcServer({ conf, platform, log }).serve(UmbilicalProtocol, handlers);
  const launcher = new TaskLauncher({
    runtime,
    log,
    umbilical: await server.listen(0),
    environment: process.env,
    onLaunch: (container) => void echo(container, terminal),
    onEnd: (end) => pool.containerEnded(end),
  });
  const shuffle = await bindServer(createServer(launcher.shuffle), { host: LOOPBACK, port: 0 });
  const host = conf.get(nodeName);
  pool.addWorker({ id: host, host, slots, shuffle: shuffle.address, send: (order) => launcher.obey(order) });

  const masters = new Map<string, JobMaster>();
  const idPrefix = `job_local${randomInt(platform.random, 2 ** 31)}_`;
  let jobs = 0;

  function submit(job: JobDescription): Promise<void> {
    const context = { fileSystems: fileSystemsFor(job, fileSystems), log, run: 1 };
    const master = pool.addJob({ ...job, queue: QUEUE }, context, () => Promise.resolve());
    masters.set(job.id, master);
    void master.run().then(async (record) => {
      await context.fileSystems.close();
      pool.removeJob(job.id);
      master.publish(record);
    });
    return Promise.resolve();
  }

  return {
    readsClientFiles: true,
    newJobId: () => Promise.resolve(idPrefix + String(++jobs).padStart(4, '0')),
    submit,
    watch: (id) => masters.get(id)!.watch(),
    kill: (id) => masters.get(id)!.kill('Killed by its client.'),
    async close() {
      await launcher.finishAll();
      await Promise.all([runtime.stop(), server.close(), shuffle.close()]);
      await rm(directory, { recursive: true, force: true });
    },
  };
}

async function echo(container: Container, { stdout, stderr }: Terminal): Promise<void> {
  const child = await container.started;
  child?.stdout?.on('data', (chunk: Buffer) => stdout.write(chunk));
  child?.stderr?.on('data', (chunk: Buffer) => stderr.write(chunk));
}
