/** How a name directory comes by its first contents. Nothing here overwrites a namespace unasked. */
import { join } from 'node:path';
import { nodeAddress } from '../../../common/config/core-settings.ts';
import type { DaemonContext } from '../../../common/daemon.ts';
import { ioError } from '../../../common/errors.ts';
import { randomInt, randomUuid } from '../../../common/platform/random.ts';
import { nameServices } from '../../settings.ts';
import { Namespace } from '../namespace/namespace.ts';
import { checkpointDirectories, clusterId, readAccessSettings, reformatDisabled } from '../settings.ts';
import { FSTIME_FILE, imageName, imagesAmong, VERSION_FILE } from './file-names.ts';
import { writeImage } from './image-writer.ts';
import { NameStorage, type Identity } from './name-storage.ts';

type Context = Pick<DaemonContext, 'conf' | 'platform' | 'log'>;

/** All that an interrupted format can leave behind. */
const isLeftover = (name: string): boolean =>
  name.startsWith(imageName(0)) || name.endsWith('.tmp') || name === FSTIME_FILE;

async function isEmpty(storage: NameStorage): Promise<boolean> {
  return [...(await storage.names())].every(isLeftover);
}

/** The identity of the storage, which is formatted first if it is wholly empty. */
export async function identifyOrFormat(context: Context, storage: NameStorage): Promise<Identity> {
  const identity = await storage.identity();
  if (identity) return identity;
  const where = storage.folders.join(', ');
  if (!(await isEmpty(storage))) {
    throw ioError(
      `${where} holds files but no ${VERSION_FILE}, so it is neither formatted nor empty. ` +
        'Restore it from a copy, or empty it to start afresh.',
    );
  }
  const checkpoints = checkpointStorage(context);
  if (await checkpoints.identity()) {
    throw ioError(
      `${where} is empty, but ${checkpoints.folders[0]} holds a checkpoint. Restore the namespace with ` +
        '"hdfs namenode -importCheckpoint", or start afresh with "hdfs namenode -format".',
    );
  }
  return format(context, storage, { force: false });
}

export async function format(
  context: Context,
  storage: NameStorage,
  { force }: { force: boolean },
): Promise<Identity> {
  const { conf, platform, log } = context;
  if (!(await isEmpty(storage))) {
    if (!force || conf.get(reformatDisabled)) {
      throw ioError(
        `${storage.directories.join(', ')} is already formatted, and was left as it is: formatting again would ` +
          'orphan every block. To erase a cluster use "tusker cluster reset", or format with ' +
          `"-D ${reformatDisabled.key}=false -force".`,
      );
    }
    await storage.remove(VERSION_FILE);
    for (const name of await storage.names()) await storage.remove(name);
  }
  const { superuser, supergroup } = readAccessSettings(conf);
  const { random, clock } = platform;
  const identity = {
    // The NameNodes of a federation format themselves apart, and must still agree.
    clusterId: conf.get(clusterId) ?? `CID-${conf.get(nameServices).at(0) ?? randomUuid(random)}`,
    poolId: `BP-${randomInt(random, 2 ** 31)}-${conf.get(nodeAddress)}-${clock.wallTime()}`,
  };
  await storage.saveImage(0, await writeImage(Namespace.formatted(superuser, supergroup), 0, clock));
  await storage.writeIdentity(identity);
  for (const directory of storage.directories) {
    log.info(`Storage directory ${directory} has been successfully formatted.`);
  }
  return identity;
}

/** Fills empty storage from the SecondaryNameNode's newest good image. */
export async function importCheckpoint(context: Context, storage: NameStorage): Promise<void> {
  const { log } = context;
  const checkpoints = checkpointStorage(context);
  const identity = await checkpoints.identity();
  if (!identity) throw ioError(`There is no checkpoint in ${checkpoints.folders.join(', ')}`);
  if (!(await isEmpty(storage))) {
    throw ioError(
      `A checkpoint is imported only into empty storage. Move ${storage.folders.join(', ')} aside first.`,
    );
  }
  for (const txid of imagesAmong(await checkpoints.names())) {
    const image = await checkpoints.readImage(txid, (path) => log.warn(`${path} is damaged`));
    if (!image) continue;
    await storage.saveImage(txid, image.bytes);
    await storage.writeIdentity(identity);
    log.info(`Imported ${image.path} as ${join(storage.folders[0], imageName(txid))}`);
    return;
  }
  throw ioError(`There is no undamaged image in ${checkpoints.folders.join(', ')}`);
}

/** Not locked, since it is only read, and a running SecondaryNameNode replaces its files atomically. */
function checkpointStorage({ conf, platform }: Context): NameStorage {
  return new NameStorage(platform, conf.get(checkpointDirectories));
}
