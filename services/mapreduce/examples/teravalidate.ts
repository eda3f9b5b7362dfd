// Checks TeraSort's output, and fails if it is out of order. Each map checks its own split, and the reducer checks
// where splits meet. The checksum, a sum of the rows' CRCs, is the same for the same rows in any order.
import { crc32 } from 'node:zlib';
import { BigLong, Bytes, Long, Text, defineJob, struct, type FileSplit } from 'tusker';
import { badInput } from './support/parameters.ts';
import { KEY_BYTES, teraInput } from './support/tera-formats.ts';

interface Span {
  first: Buffer;
  last: Buffer;
  checksum: bigint;
}

const emptySpan = (): Span => ({ first: Buffer.alloc(0), last: Buffer.alloc(0), checksum: 0n });

function extend(span: Span, next: Span, path: string): void {
  if (span.last.compare(next.first) > 0) {
    throw badInput(
      `${path} is out of order: ${next.first.toString('hex')} follows ${span.last.toString('hex')}`,
    );
  }
  if (span.first.length === 0) span.first = next.first;
  span.last = next.last;
  span.checksum += next.checksum;
}

export default defineJob({
  name: 'TeraValidate',
  reducers: 1,
  inputFormat: teraInput,
  mapOutput: {
    key: struct({ path: Text, start: Long }),
    value: struct({ first: Bytes, last: Bytes, checksum: BigLong }),
  },
  output: { key: Text, value: Text },
  map: {
    setup: emptySpan,
    each({ bytes, position }, { end }, context, span) {
      const key = bytes.subarray(position, position + KEY_BYTES);
      const checksum = BigInt(crc32(bytes.subarray(position, end)));
      extend(span, { first: key, last: key, checksum }, (context.split as FileSplit).path);
    },
    cleanup(context, span) {
      if (span.first.length > 0) context.write(context.split as FileSplit, span);
    },
  },
  reduce: {
    setup: emptySpan,
    each({ path }, spans, _context, whole) {
      for (const span of spans) extend(whole, span, path);
    },
    cleanup: (context, whole) => context.write('checksum', whole.checksum.toString(16)),
  },
});
