import { ioError } from '../../common/errors.ts';
import type { Logger } from '../../common/logging.ts';
import type { Proxy } from '../../common/rpc/protocol.ts';
import { digestName, imageName, imagesAmong, segmentsAmong } from '../namenode/storage/file-names.ts';
import { readImage } from '../namenode/storage/image-reader.ts';
import { writeImage } from '../namenode/storage/image-writer.ts';
import { replay } from '../namenode/storage/load.ts';
import { digestOf, type Identity, type NameStorage } from '../namenode/storage/name-storage.ts';
import { scanSegment } from '../namenode/storage/segment.ts';
import { CHUNK_BYTES, type checkpointProtocol } from '../protocol/checkpoint-protocol.ts';

/** Merges the NameNode's image and edits into a new image, keeps a copy, and hands it back. */
export class Checkpointer {
  constructor(
    private readonly namenode: Proxy<typeof checkpointProtocol>,
    private readonly storage: NameStorage,
    private readonly log: Logger,
  ) {}

  /** Resolves to the last transaction in the new image. */
  async run({ clusterId, poolId, lastTxid }: Identity & { lastTxid: number }): Promise<number> {
    const { namenode, storage, log } = this;
    const { clock } = storage.platform;
    await this.checkOwnCopyIsOlder(poolId, lastTxid);
    const { imageTxid, segmentNames } = await namenode.rollEditLog({});
    log.info(
      `Checkpoint: the NameNode has rolled its edits. Merging ${[imageName(imageTxid), ...segmentNames].join(' + ')}`,
    );

    const namespace = await readImage(await this.fetchImage(imageTxid));
    for (const { name, firstTxid, lastTxid } of segmentsAmong(segmentNames)) {
      const segment = scanSegment(await this.download(name), firstTxid);
      if (firstTxid !== namespace.last.txid + 1 || segment.lastTxid !== lastTxid) {
        throw ioError(
          `The NameNode's edits are damaged or missing at ${name}. Run "hdfs dfsadmin -saveNamespace".`,
        );
      }
      replay(namespace, { path: name, intact: segment.intact });
      await storage.write(name, segment.intact);
    }
    const { txid } = namespace.last;
    const image = await writeImage(namespace, txid, clock);
    await storage.saveImage(txid, image);
    await storage.writeIdentity({ clusterId, poolId });
    await storage.purge();

    const upload = { poolId, txid, size: image.length, digest: await digestOf(image, clock) };
    for (let offset = 0; offset < image.length; offset += CHUNK_BYTES) {
      await namenode.uploadChunk({ ...upload, offset, chunk: image.subarray(offset, offset + CHUNK_BYTES) });
    }
    log.info(
      `Checkpoint: uploaded ${imageName(txid)}, with ${namespace.tree.inodes.count} files and directories`,
    );
    return txid;
  }

  /** If the NameNode has lost its storage, this copy may be the only way back, and must not be replaced. */
  private async checkOwnCopyIsOlder(poolId: string, lastTxid: number): Promise<void> {
    const own = await this.storage.identity();
    const [ownTxid = 0] = imagesAmong(await this.storage.names());
    if (!own || (own.poolId === poolId && ownTxid <= lastTxid)) return;
    throw ioError(
      `${this.storage.folders[0]} holds ${own.poolId} at transaction ${ownTxid}, but the NameNode has ${poolId} ` +
        `at ${lastTxid}. Restore the NameNode with "hdfs namenode -importCheckpoint", or empty this directory.`,
    );
  }

  /** The image is downloaded only if the last checkpoint did not leave the very same one here. */
  private async fetchImage(txid: number): Promise<Buffer> {
    const { storage } = this;
    const [digest] = (await this.download(digestName(txid))).toString().split(' ');
    const matches = async (bytes: Buffer): Promise<boolean> =>
      (await digestOf(bytes, storage.platform.clock)) === digest;
    for await (const { bytes } of storage.copiesOf(imageName(txid))) if (await matches(bytes)) return bytes;
    const bytes = await this.download(imageName(txid));
    if (await matches(bytes)) return bytes;
    throw ioError(
      `The NameNode's ${imageName(txid)} does not match its digest. Run "hdfs dfsadmin -saveNamespace".`,
    );
  }

  private async download(name: string): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for (;;) {
      const { chunk } = await this.namenode.readChunk({ name, offset: chunks.length * CHUNK_BYTES });
      chunks.push(chunk);
      if (chunk.length < CHUNK_BYTES) return Buffer.concat(chunks);
    }
  }
}
