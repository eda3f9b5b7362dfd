import { expect, test } from 'vitest';
import { writeWhole } from '../../common/fs/whole-file.ts';
import { currentUser } from '../../common/user.ts';
import { eventually } from '../test-support/eventually.ts';
import { blocksOf, KIB, sampleBytes } from '../test-support/files.ts';
import { expectContents, ownMiniCluster } from '../test-support/fault-kit.ts';
import { balance } from './balancer.ts';

test('fills a new node, and leaves every block with its two replicas', async () => {
  const cluster = await ownMiniCluster({
    settings: { 'tusker.datanode.capacity': '2m', 'dfs.heartbeat.interval': '100ms' },
  });

  const bytes = sampleBytes(1536 * KIB);
  await writeWhole(cluster.fs, '/data', bytes, { blockSize: 64 * KIB });
  await cluster.addDataNode();
  await eventually(async () =>
    expect((await cluster.fs.spaceUsage()).used).toBeGreaterThan(2 * bytes.length),
  );

  const context = { conf: cluster.conf, platform: cluster.platform, user: currentUser() };
  const options = {
    threshold: 10,
    policy: 'datanode',
    include: [],
    exclude: [],
    sources: [],
    idleIterations: 20,
  };
  expect(await balance(cluster.nameNode.address, context, options, () => {})).toBe('balanced');

  await eventually(async () => {
    const blocks = await blocksOf(cluster.fs, '/data');
    expect(blocks.map((block) => block.hosts.length)).toEqual(Array(24).fill(2));
    expect(blocks.filter((block) => block.hosts.includes('user3.storm')).length).toBeGreaterThanOrEqual(13);
  });
  await expectContents(cluster.fs, '/data', bytes);
});
