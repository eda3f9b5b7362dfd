/** Rebuilds the namespace from the best copies in storage, and leaves every directory whole. */
import { join } from 'node:path';
import { ioError, messageOf } from '../../../common/errors.ts';
import type { Logger } from '../../../common/logging.ts';
import { replaceFile } from '../../../common/platform/disk.ts';
import type { Namespace } from '../namespace/namespace.ts';
import {
  digestName,
  imageName,
  imagesAmong,
  openSegmentName,
  SEEN_TXID_FILE,
  segmentName,
  segmentsAmong,
  type SegmentName,
} from './file-names.ts';
import { readImage } from './image-reader.ts';
import type { NameStorage } from './name-storage.ts';
import { readBatches, scanSegment, type ScannedSegment } from './segment.ts';

const REMEDY =
  'Restore the file from a copy, or start from a checkpoint with "hdfs namenode -importCheckpoint".';

export interface Loaded {
  readonly namespace: Namespace;
  readonly imageTxid: number;
}

type SegmentCopy = ScannedSegment & { readonly path: string; readonly claimedTxid: number };

export async function loadNamespace(storage: NameStorage, log: Logger): Promise<Loaded> {
  const names = await storage.names();
  const images = imagesAmong(names);
  const namespace = await loadImage(storage, images, log);
  const imageTxid = namespace.last.txid;
  const segments = segmentsAmong(names).filter(({ firstTxid }) => firstTxid > imageTxid);
  const requiredTxid = Math.max(
    images[0],
    await storage.highestNumberIn(SEEN_TXID_FILE),
    (segments.at(-1)?.firstTxid ?? 0) - 1,
  );

  for (;;) {
    const firstTxid = namespace.last.txid + 1;
    const best = await bestCopy(storage, segments, firstTxid);
    if (!best || best.lastTxid < firstTxid) break;
    if (best.hasDebris) {
      log.warn(`Dropped a torn, unacknowledged write from ${best.path} at offset ${best.intact.length}`);
    }
    replay(namespace, best);
    await spread(storage, segmentName(firstTxid, best.lastTxid), best);
    await storage.remove(openSegmentName(firstTxid));
  }
  const { txid } = namespace.last;
  if (txid < requiredTxid) {
    throw ioError(
      `The edits from transaction ${txid + 1} to at least ${requiredTxid} are missing from ` +
        `${storage.folders.join(', ')}. ${REMEDY}`,
    );
  }
  log.info(
    `Replayed ${txid - imageTxid} edits; the namespace has ${namespace.tree.inodes.count} files and directories`,
  );
  return { namespace, imageTxid };
}

async function loadImage(storage: NameStorage, images: number[], log: Logger): Promise<Namespace> {
  const damaged: string[] = [];
  for (const txid of images) {
    const image = await storage.readImage(txid, (path) => {
      log.warn(`${path} does not match its .md5 file, so it is not used`);
      damaged.push(path);
    });
    if (!image) continue;
    const namespace = await readImage(image.bytes).catch((cause: unknown) => {
      throw ioError(`Cannot read ${image.path}: ${messageOf(cause)}`, { cause });
    });
    log.info(`Loaded ${image.path}`);
    for (const path of damaged) await storage.disk.rename(path, `${path}.corrupt`);
    const holders = await Promise.all(
      storage.folders.flatMap((folder) =>
        [imageName(txid), digestName(txid)].map((name) => storage.disk.stat(join(folder, name))),
      ),
    );
    if (holders.includes(undefined)) await storage.saveImage(txid, image.bytes);
    return namespace;
  }
  const problem = damaged.length > 0 ? `${damaged.join(', ')} is damaged` : `${storage.folders[0]} has none`;
  throw ioError(`There is no usable fsimage: ${problem}. ${REMEDY}`);
}

/** The copy that reaches furthest. It must cover all that any copy shows to have been written. */
async function bestCopy(
  storage: NameStorage,
  segments: SegmentName[],
  firstTxid: number,
): Promise<SegmentCopy | undefined> {
  const copies: SegmentCopy[] = [];
  for (const { name, lastTxid = 0 } of segments.filter((segment) => segment.firstTxid === firstTxid)) {
    for await (const { path, bytes } of storage.copiesOf(name)) {
      const scanned = scanSegment(bytes, firstTxid);
      copies.push({ ...scanned, path, claimedTxid: Math.max(lastTxid, scanned.resumesAtTxid ?? 0) });
    }
  }
  const best = copies.sort((a, b) => b.lastTxid - a.lastTxid || +a.hasDebris - +b.hasDebris).at(0);
  const damaged = copies.find(({ claimedTxid }) => claimedTxid > (best?.lastTxid ?? 0));
  if (!damaged) return best;
  throw ioError(
    `${damaged.path} is damaged at offset ${damaged.intact.length}, behind transaction ${damaged.lastTxid}, ` +
      `and no other copy is whole. ${REMEDY}`,
  );
}

export function replay(namespace: Namespace, { path, intact }: { path: string; intact: Buffer }): void {
  const { tree, last } = namespace;
  try {
    for (const { edits } of readBatches(intact)) for (const edit of edits) namespace.apply(edit);
  } catch (cause) {
    throw ioError(`Cannot replay transaction ${last.txid + 1} of ${path}: ${messageOf(cause)}`, { cause });
  }
  while (tree.hasGarbage) tree.sweep();
}

/** Gives the finished segment to each directory that lacks a good copy. */
async function spread({ disk, folders }: NameStorage, name: string, best: SegmentCopy): Promise<void> {
  for (const path of folders.map((folder) => join(folder, name))) {
    const isWhole =
      path === best.path || ((await disk.stat(path)) && best.intact.equals(await disk.readFile(path)));
    if (!isWhole) await replaceFile(disk, path, best.intact);
  }
}
