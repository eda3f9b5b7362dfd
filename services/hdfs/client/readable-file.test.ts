import { expect, test } from 'vitest';
import { Configuration } from '../../common/config/configuration.ts';
import { ReadableFile } from './readable-file.ts';

test('a file opens although its writer gives up the last block just then', async () => {
  const whole = { offset: 0, block: { blockId: 1, numBytes: 10 }, locations: [] };
  const abandoned = { offset: 10, block: { blockId: 2, numBytes: 0 }, locations: [] };
  const answers = [{ blocks: [whole], lastBlock: abandoned, isLastBlockComplete: false }];
  const later = { blocks: [whole], lastBlock: whole, isLastBlockComplete: true };
  const namenode = { getBlockLocations: async () => ({ locations: answers.shift() ?? later }) };
  const file = await ReadableFile.open({ namenode, context: { conf: new Configuration() } }, '/log');
  expect(file.blocks).toEqual([whole]);
});
