import { fileNotFound } from '../../common/errors.ts';
import { LONG_MAX } from '../../common/protobuf/index.ts';
import type { LocatedBlocks } from '../protocol/blocks.ts';
import type { NameNodeProxy } from './namenode-connection.ts';

/** Far past any file, and still safe for a stock NameNode to add to an offset. */
const REST_OF_FILE = LONG_MAX / 4;

export async function locateBlocks(
  namenode: NameNodeProxy,
  path: string,
  offset = 0,
  length = REST_OF_FILE,
): Promise<LocatedBlocks> {
  const { locations } = await namenode.getBlockLocations({
    path,
    offset,
    length: Math.min(length, REST_OF_FILE),
  });
  if (!locations) throw fileNotFound(`File does not exist: ${path}`);
  return locations;
}
