import { afterAll, beforeAll } from 'vitest';
import { systemPlatform } from '../../../services/common/platform/system-platform.ts';
import { currentUser } from '../../../services/common/user.ts';
import { DistributedFileSystem } from '../../../services/hdfs/client/distributed-file-system.ts';
import { describeClient } from '../../../services/hdfs/test-support/client-suite.ts';
import { startApacheCluster } from '../support/apache-cluster.ts';

let apache;
const clients = [];

beforeAll(async () => (apache = await startApacheCluster()));
afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  await apache.stop();
});

describeClient('Apache HDFS', (settings = {}, user = currentUser()) => {
  const context = { conf: apache.conf.with(settings), platform: systemPlatform, user };
  clients.push(new DistributedFileSystem(new URL(apache.hdfs).host, context));
  return clients.at(-1);
});
