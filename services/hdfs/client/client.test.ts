import { afterAll, beforeAll } from 'vitest';
import { describeClient } from '../test-support/client-suite.ts';
import { startMiniCluster } from '../test-support/mini-cluster.ts';

let cluster;
beforeAll(async () => (cluster = await startMiniCluster()));
afterAll(() => cluster.stop());

describeClient('Tusker', (settings, user) => cluster.client(settings, user));
