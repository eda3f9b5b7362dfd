import { DataInput, DataOutput, hashBytes } from '../../../common/writables/index.ts';
import type { RawPartitioner } from '../../api/keys.ts';
import { partitionOfHash } from '../../api/partitioners.ts';
import { selectPart } from './key-fields.ts';
import { parseKeySpecs } from './key-spec.ts';

function isAscii({ bytes, position, end }: DataInput): boolean {
  for (let at = position; at < end; at++) if (bytes[at] >= 0x80) return false;
  return true;
}

function hashOfString(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return hash;
}

/** Hadoop's KeyFieldBasedPartitioner: hashes the fields of the key's text that options such as `-k1,2` select. */
export function keyFieldPartitioner(options: string, separator = '\t'): RawPartitioner {
  const specs = parseKeySpecs(options);
  const separatorBytes = Buffer.from(separator);
  const printed = new DataOutput();
  const text = new DataInput();
  const part = new DataInput();

  function hashOfFields(): number {
    // Hadoop hashes the key as a String would encode it, which changes bytes that are not UTF-8.
    if (!isAscii(text)) text.reset(Buffer.from(printed.written().toString()));
    let hash = 0;
    for (const spec of specs) {
      if (!selectPart(text, spec, separatorBytes, part)) continue;
      hash = hashBytes(part.bytes, part.position, part.end, hash);
    }
    return hash;
  }

  return {
    open:
      ({ keyType, partitions }) =>
      (key) => {
        printed.length = 0;
        keyType.writeText(key, printed);
        text.point(printed, 0, printed.length);
        const hash = specs.length > 0 ? hashOfFields() : hashOfString(printed.written().toString());
        return partitionOfHash(hash, partitions);
      },
  };
}
