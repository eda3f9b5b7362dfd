import { checksumMismatch } from '../../../common/errors.ts';
import type { Logger } from '../../../common/logging.ts';
import type { Disk } from '../../../common/platform/disk.ts';
import type { BufferPool } from '../../transfer/buffer-pool.ts';
import { parseFileName, type PoolLayout, type ReplicaPaths } from './layout.ts';
import { ReplicaReader } from './replica-reader.ts';
import { EMPTY_EXTENT, type Extent, type Replica } from './replica.ts';
import type { Volume } from './volume.ts';

const LOADED_AT_ONCE = 64;

interface FoundFile {
  readonly folder: string;
  readonly name: string;
  readonly isOpen: boolean;
  readonly stamp: number | undefined;
}

export interface LoadTools {
  readonly disk: Disk;
  readonly buffers: BufferPool;
  readonly log: Logger;
}

export interface LoadedPool {
  readonly replicas: Replica[];
  /** Files that lack their other half. */
  readonly orphans: string[];
}

const pathOf = ({ folder, name }: FoundFile): string => `${folder}/${name}`;

/** Finds a pool's replicas on one volume. It completes interrupted moves, and brings back what is in quarantine. */
export async function loadReplicas(tools: LoadTools, volume: Volume, poolId: string): Promise<LoadedPool> {
  const layout = volume.layout(poolId);
  await tools.disk.remove(layout.incoming);
  const blocks = [...(await findFiles(tools.disk, layout))];
  const loaded: LoadedPool = { replicas: [], orphans: [] };
  for (let next = 0; next < blocks.length; next += LOADED_AT_ONCE) {
    const loading = blocks.slice(next, next + LOADED_AT_ONCE).map(async ([blockId, files]) => {
      const replica = await assemble(tools, volume, layout, blockId, files);
      if (replica) loaded.replicas.push(replica);
      else loaded.orphans.push(...files.map(pathOf));
    });
    await Promise.all(loading);
  }
  return loaded;
}

/** Each block's files, those that count for most first. */
async function findFiles(disk: Disk, layout: PoolLayout): Promise<Map<number, FoundFile[]>> {
  const found = new Map<number, FoundFile[]>();
  const search = async (folder: string, isOpen: boolean): Promise<void> => {
    if (!(await disk.stat(folder))?.isDirectory) return;
    for (const name of await disk.list(folder)) {
      const parsed = parseFileName(name);
      if (parsed) {
        const file = { folder, name, isOpen, stamp: parsed.stamp };
        found.set(parsed.blockId, [...(found.get(parsed.blockId) ?? []), file]);
      } else if (name.startsWith('subdir')) await search(`${folder}/${name}`, isOpen);
    }
  };
  await search(layout.finalized, false);
  await search(layout.open, true);
  await search(layout.quarantinedFinalized, false);
  await search(layout.quarantinedOpen, true);
  return found;
}

async function assemble(
  tools: LoadTools,
  volume: Volume,
  layout: PoolLayout,
  blockId: number,
  files: FoundFile[],
): Promise<Replica | undefined> {
  const generationStamp = Math.max(...files.map((file) => file.stamp ?? -1));
  const meta = files.find((file) => file.stamp === generationStamp);
  const dataFiles = files.filter((file) => file.stamp === undefined);
  const data = dataFiles.find((file) => file.folder === meta?.folder) ?? dataFiles.at(0);
  if (!meta || !data) return undefined;

  // The files part only on their way to or from being finalized, and are then complete and synced.
  const state = meta.isOpen && data.isOpen ? 'AWAITING_RECOVERY' : 'FINALIZED';
  const home = layout.home({ blockId, generationStamp, state });
  for (const file of files) if (file !== meta && file !== data) await tools.disk.remove(pathOf(file));
  if (pathOf(meta) !== home.meta || pathOf(data) !== home.data) {
    await volume.move({ meta: pathOf(meta), data: pathOf(data) }, home);
    await volume.syncFolder(home.folder);
  }
  const { numBytes, tailCrc } =
    state === 'FINALIZED'
      ? { ...EMPTY_EXTENT, numBytes: (await tools.disk.stat(home.data))?.size ?? 0 }
      : await salvage(tools, home);
  return { blockId, volume, generationStamp, state, numBytes, tailCrc, footprint: 0 };
}

/** How much of a replica is intact. */
export async function salvage({ disk, buffers }: LoadTools, paths: ReplicaPaths): Promise<Extent> {
  try {
    const reader = await ReplicaReader.open(disk, buffers, paths, EMPTY_EXTENT);
    return await reader.use(() => reader.validExtent());
  } catch (error) {
    if (checksumMismatch.is(error)) return EMPTY_EXTENT;
    throw error;
  }
}
