import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { crc32 } from 'node:zlib';
import { formatAddress, type Address } from '../../common/address.ts';
import { checksumMismatch, ioError, timedOut } from '../../common/errors.ts';
import { ByteReader } from '../../common/io/byte-reader.ts';
import { isSigned, readHeader, sign, VERSION_HEADERS, type ShuffleHeader } from './protocol.ts';

const CHECKSUM_BYTES = 4;

export interface FetchRequest {
  readonly server: Address;
  readonly jobId: string;
  readonly key: Buffer;
  readonly reduce: number;
  readonly attemptIds: readonly string[];
  /** How long the server may stay silent. */
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

export interface FetchedSegment extends ShuffleHeader {
  /** As stored, less the checksum: it fails at its end if that is wrong. Read it before the next segment. */
  readonly chunks: AsyncIterable<Buffer>;
}

/** One request to a shuffle server: a segment for each map attempt, in the order asked for. */
export async function* fetchSegments(request: FetchRequest): AsyncGenerator<FetchedSegment> {
  const { server, jobId, key, reduce, attemptIds, timeoutMs, signal } = request;
  const path = `/mapOutput?job=${jobId}&reduce=${reduce}&map=${attemptIds.join(',')}`;
  const signature = sign(key, `${server.port}${path}`);
  const headers = { ...VERSION_HEADERS, UrlHash: signature };
  const call = get({ ...server, path, headers, signal, timeout: timeoutMs, agent: false });
  call.on('timeout', () => call.destroy(timedOut(`${formatAddress(server)} was silent for ${timeoutMs} ms`)));
  // Once there is a response, it carries the same errors.
  call.on('error', () => undefined);
  try {
    const [response] = (await once(call, 'response')) as [IncomingMessage];
    const reader = new ByteReader(response);
    if (response.statusCode !== 200) {
      throw ioError(`${formatAddress(server)} answered ${response.statusCode} ${response.statusMessage}`);
    }
    if (!isSigned(key, signature, response.headers.replyhash)) {
      throw ioError(`The reply from ${formatAddress(server)} is not signed with the job's key`);
    }
    for (const attemptId of attemptIds) {
      const header = await readHeader(reader);
      if (header.attemptId !== attemptId || header.reduce !== reduce) {
        throw ioError(`${formatAddress(server)} sent something other than the output of ${attemptId}`);
      }
      yield { ...header, chunks: checkedChunks(reader, header) };
    }
  } finally {
    call.destroy();
  }
}

async function* checkedChunks(reader: ByteReader, header: ShuffleHeader): AsyncGenerator<Buffer> {
  let checksum = 0;
  for (let left = header.storedLength - CHECKSUM_BYTES; left > 0;) {
    await reader.fill(1);
    for (const piece of reader.takePieces(Math.min(left, reader.buffered))) {
      checksum = crc32(piece, checksum);
      left -= piece.length;
      yield piece;
    }
  }
  if ((await reader.read(CHECKSUM_BYTES)).readUInt32BE() !== checksum) {
    throw checksumMismatch(`The output of ${header.attemptId} is damaged`);
  }
}
