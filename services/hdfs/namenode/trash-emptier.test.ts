import { expect, test } from 'vitest';
import { eventually } from '../test-support/eventually.ts';
import { ownMiniCluster } from '../test-support/fault-kit.ts';

test('the NameNode empties the trash in time, and nothing else', async () => {
  const { fs } = await ownMiniCluster({ dataNodes: 0, settings: { 'fs.trash.interval': '300ms' } });
  for (const path of ['/user/ann/kept', '/user/ann/.Trash/Current/user/ann/doomed']) await fs.mkdirs(path);
  await eventually(async () => expect(await fs.list('/user/ann/.Trash')).toEqual([]));
  expect(await fs.status('/user/ann/kept')).toBeDefined();
});
