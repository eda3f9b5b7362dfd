/** Our client, which sets up and clears away on either side. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Configuration } from '../../../services/common/config/configuration.ts';
import { systemPlatform } from '../../../services/common/platform/system-platform.ts';
import { currentUser } from '../../../services/common/user.ts';
import { DistributedFileSystem } from '../../../services/hdfs/client/distributed-file-system.ts';
import type { NameNodeProxy } from '../../../services/hdfs/client/namenode-connection.ts';
import { CreateFlag } from '../../../services/hdfs/protocol/file-messages.ts';
import { run } from '../../interop/support/programs.ts';
import type { Cluster } from '../clusters/cluster.ts';

export const CALLERS = 64;

export async function withClient<T>(
  { hdfs }: Cluster,
  work: (fs: DistributedFileSystem) => Promise<T>,
): Promise<T> {
  const context = { conf: new Configuration(), platform: systemPlatform, user: currentUser() };
  const fs = new DistributedFileSystem(new URL(hdfs).host, context);
  return work(fs).finally(() => fs.close());
}

/** Returns once the disk is idle again, so that the next trial does not pay for this one. */
export async function clearAway(cluster: Cluster, path: string): Promise<void> {
  await withClient(cluster, async (fs) => {
    await fs.delete(path, { recursive: true });
    do await sleep(1000);
    while ((await fs.namenode.getFsStats({})).pendingDeletion > 0);
  });
  await run('sync', []);
}

export async function callInParallel(
  count: number,
  call: (serial: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const caller = async () => {
    while (next < count) await call(next++);
  };
  await Promise.all(Array.from({ length: CALLERS }, caller));
}

export async function createEmptyFile(namenode: NameNodeProxy, path: string): Promise<void> {
  const writer = {
    path,
    clientName: 'bench',
    permission: { mode: 0o644 },
    replication: 2,
    blockSize: 2 ** 27,
  };
  const { status } = await namenode.create({ ...writer, flags: CreateFlag.create, createParent: true });
  await namenode.complete({ ...writer, fileId: status.fileId });
}

export async function saveNamespace(namenode: NameNodeProxy): Promise<void> {
  await namenode.setSafeMode({ action: 'ENTER' });
  await namenode.saveNamespace({});
  await namenode.setSafeMode({ action: 'LEAVE' });
}
