import { PassThrough } from 'node:stream';
import { expect, test, vi } from 'vitest';
import { readWhole, writeWhole } from '../../common/fs/whole-file.ts';
import { eventually } from '../test-support/eventually.ts';
import { ownMiniCluster } from '../test-support/fault-kit.ts';
import { createFromRequest } from './upload.ts';

async function stalledUpload() {
  const { fs } = await ownMiniCluster({ dataNodes: 1 });
  const request = new PassThrough();
  const ended = Promise.allSettled([createFromRequest(request, fs, '/file', {})]);
  request.write('half');
  await eventually(() => expect(request.readableFlowing).toBe(true));
  return { fs, cut: () => (request.destroy(), ended) };
}

test('an upload that is cut short removes its file', async () => {
  const { fs, cut } = await stalledUpload();
  await cut();
  expect(await fs.status('/file')).toBeUndefined();
});

test('it spares the file of a retry that has overtaken it', async () => {
  const { fs, cut } = await stalledUpload();
  await writeWhole(fs, '/file', 'whole', { overwrite: true });
  await cut();
  expect(String(await readWhole(fs, '/file'))).toBe('whole');
});

test('it spares a retry that arrives just before the removal', async () => {
  const { fs, cut } = await stalledUpload();
  const remove = fs.delete.bind(fs);
  vi.spyOn(fs, 'delete').mockImplementationOnce(async (path) => {
    await writeWhole(fs, '/file', 'whole', { overwrite: true });
    return remove(path);
  });
  await cut();
  expect(String(await readWhole(fs, '/file'))).toBe('whole');
});

test('it removes its file after a lease recovery has closed it', async () => {
  const { fs, cut } = await stalledUpload();
  await fs.namenode.recoverLease({ path: '/file', clientName: 'other' });
  await cut();
  expect(await fs.status('/file')).toBeUndefined();
});
