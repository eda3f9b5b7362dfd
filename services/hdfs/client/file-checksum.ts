import { createHash } from 'node:crypto';
import { ioError } from '../../common/errors.ts';
import type { FileChecksum } from '../../common/fs/file-system.ts';
import { BlockChecksumRequest, Op, type BlockChecksum } from '../protocol/data-transfer.ts';
import { CRCS } from '../transfer/crc.ts';
import { expectSuccess } from '../transfer/dialer.ts';
import type { ReadableFile } from './readable-file.ts';
import type { Session } from './session.ts';
import { combineMode } from './settings.ts';

type Part = BlockChecksum & { readonly length: number };

const SMALLEST_DIGEST_BUFFER = 32;

/** Combines the checksums that the DataNodes store, so that no data is read. */
export async function fileChecksum(session: Session, file: ReadableFile): Promise<FileChecksum> {
  const mode = session.context.conf.get(combineMode);
  const parts: Part[] = [];
  for (const located of file.blocks.filter(({ block }) => block.numBytes > 0)) {
    const part = await file.withAnyReplica(located, async (node, { block }) => {
      const answer = await session.dialer.start(session.addressOf(node), {
        op: Op.blockChecksum,
        type: BlockChecksumRequest,
        request: { base: { block }, options: { mode } },
        timeoutMs: session.timeoutMs,
      });
      expectSuccess(answer);
      answer.channel.close();
      if (!answer.response.blockChecksum) throw ioError('The DataNode sent no checksum');
      return { ...answer.response.blockChecksum, length: block.numBytes };
    });
    parts.push(part);
  }
  return mode === 'COMPOSITE_CRC' && parts.length > 0 ? compositeCrc(parts) : md5OfMd5s(parts);
}

function compositeCrc(parts: readonly Part[]): FileChecksum {
  const [{ type }] = parts;
  if (type === 'NULL' || parts.some((part) => part.type !== type)) {
    throw ioError("The file's blocks do not share one checksum type");
  }
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(
    parts.reduce((crc, part) => CRCS[type].joiner(part.length)(crc, part.digest.readInt32BE()), 0),
  );
  return { algorithm: `COMPOSITE-${type}`, bytes };
}

function md5OfMd5s(parts: readonly Part[]): FileChecksum {
  const { bytesPerChecksum, type } = parts.at(0) ?? { bytesPerChecksum: 0, type: 'CRC32' };
  if (parts.some((part) => part.bytesPerChecksum !== bytesPerChecksum || part.type !== type)) {
    throw ioError("The file's blocks do not share one checksum format");
  }
  const perBlock = parts.length > 1 ? parts[0].checksumCount : 0;

  // Hadoop hashes the whole of a buffer that grows by doubling, unused zeros included.
  const digests = Buffer.concat(parts.map((part) => part.digest));
  const padded = Buffer.alloc(Math.max(SMALLEST_DIGEST_BUFFER, 2 ** Math.ceil(Math.log2(digests.length))));
  padded.set(digests);

  const head = Buffer.alloc(12);
  head.writeInt32BE(bytesPerChecksum);
  head.writeBigInt64BE(BigInt(perBlock), 4);
  return {
    algorithm: `MD5-of-${perBlock}MD5-of-${bytesPerChecksum}${type}`,
    bytes: Buffer.concat([head, createHash('md5').update(padded).digest()]),
  };
}
