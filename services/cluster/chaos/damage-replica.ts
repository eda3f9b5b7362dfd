import { open, readdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileNotFound, illegalArgument } from '../../common/errors.ts';
import { parseFileName } from '../../hdfs/datanode/storage/layout.ts';
import type { Damage } from './keeper-protocol.ts';

async function changeMiddleByte(path: string): Promise<void> {
  const file = await open(path, 'r+');
  try {
    const { size } = await file.stat();
    if (size === 0) throw illegalArgument(`${path} is empty`);
    const position = Math.floor(size / 2);
    const { buffer } = await file.read(Buffer.alloc(1), 0, 1, position);
    await file.write(Uint8Array.of(buffer[0] + 1), 0, 1, position);
  } finally {
    await file.close();
  }
}

/** Changes or removes a replica's files without telling the DataNode, as a failing disk would. */
export async function damageReplica(dataDirectory: string, blockId: number, damage: Damage): Promise<void> {
  const files = (await readdir(dataDirectory, { recursive: true }))
    .filter((name) => /\/current\/(finalized|rbw)\//.test(name))
    .filter((name) => parseFileName(basename(name))?.blockId === blockId)
    .map((name) => join(dataDirectory, name));
  const data = files.find((path) => !path.endsWith('.meta'));
  if (!data) throw fileNotFound(`${dataDirectory} holds no replica of blk_${blockId}`);
  if (damage === 'corrupt') await changeMiddleByte(data);
  else for (const path of files) await rm(path);
}
