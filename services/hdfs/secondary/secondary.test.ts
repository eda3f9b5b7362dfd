import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { silentLogger } from '../../common/logging.ts';
import { eventually } from '../test-support/eventually.ts';
import { ownMiniCluster } from '../test-support/fault-kit.ts';
import { startSecondaryNameNode } from './secondary.ts';

const imagesIn = (cluster, directory) =>
  readdirSync(join(cluster.directory, 'dfs', directory, 'current')).filter((name) =>
    /^fsimage_\d+$/.test(name),
  );

const infoOf = (secondary) => secondary.beans()['service=SecondaryNameNode,name=SecondaryNameNodeInfo'];

/** Resolves once the checkpoint that a new SecondaryNameNode makes at once has reached the NameNode. */
async function checkpointed(settings = {}) {
  const cluster = await ownMiniCluster({ dataNodes: 0 });
  const conf = cluster.conf.with({ 'dfs.namenode.checkpoint.check.period': '20ms', ...settings });
  const secondary = await startSecondaryNameNode({ conf, platform: cluster.platform, log: silentLogger });
  onTestFinished(() => secondary.stop());
  await eventually(() => expect(infoOf(secondary).LastCheckpointTime).toBeGreaterThan(0));
  return { cluster, secondary };
}

test.for([
  ['fs.checkpoint.period', '100ms'],
  ['fs.checkpoint.size', 1000],
  ['dfs.namenode.checkpoint.txns', 10],
])('%s brings a checkpoint, and both sides keep two images', async ([key, value]) => {
  const { cluster, secondary } = await checkpointed({ [key]: value });
  const before = imagesIn(cluster, 'name');
  await cluster.fs.mkdirs('/deep'.repeat(30));
  await eventually(() => {
    const images = imagesIn(cluster, 'name');
    expect(images).toHaveLength(2);
    expect(Number(images[1].split('_')[1])).toBeGreaterThan(30);
    expect(images).not.toContain(before[0]);
    expect(imagesIn(cluster, 'namesecondary')).toEqual(images);
  });
  await secondary.stop();
  const fstime = Number(readFileSync(join(cluster.directory, 'dfs/namesecondary/current/fstime'), 'utf8'));
  expect(fstime).toBeGreaterThanOrEqual((await cluster.fs.status('/deep')).modificationTime);

  await cluster.stopNameNode();
  await cluster.startNameNode();
  expect(await cluster.fs.contentSummary('/deep')).toMatchObject({ directoryCount: 30 });
});

test('its checkpoint is never replaced by that of a NameNode which was formatted afresh', async () => {
  const { cluster, secondary } = await checkpointed();
  const kept = imagesIn(cluster, 'namesecondary');
  await cluster.stopNameNode();
  rmSync(join(cluster.directory, 'dfs/name'), { recursive: true });
  await expect(cluster.startNameNode()).rejects.toThrow('-importCheckpoint');

  cluster.conf.set('dfs.namenode.checkpoint.dir', join(cluster.directory, 'elsewhere'));
  await cluster.startNameNode();
  await secondary.stop();
  const conf = cluster.conf.with({
    'dfs.namenode.checkpoint.dir': join(cluster.directory, 'dfs/namesecondary'),
    'fs.checkpoint.period': '20ms',
  });
  const again = await startSecondaryNameNode({ conf, platform: cluster.platform, log: silentLogger });
  onTestFinished(() => again.stop());
  await eventually(() => expect(infoOf(again).Problem).toContain('-importCheckpoint'));
  expect(imagesIn(cluster, 'namesecondary')).toEqual(kept);
});
