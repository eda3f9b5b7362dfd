import { integerSetting } from '../../common/config/setting.ts';
import { illegalArgument } from '../../common/errors.ts';
import { hashBytes } from '../../common/writables/index.ts';
import type { RawPartitioner } from './keys.ts';

const leftOffset = integerSetting('mapreduce.partition.binarypartitioner.left.offset', 0);
const rightOffset = integerSetting('mapreduce.partition.binarypartitioner.right.offset', -1);

/** HashPartitioner's rule, which clears the sign bit and so differs from `Math.abs`. */
export function partitionOfHash(hash: number, partitions: number): number {
  return (hash & 0x7fffffff) % partitions;
}

/** Hashes a key's bytes from `first` to `last`, both included. A negative offset counts from the end. */
export function binaryPartitioner(first?: number, last?: number): RawPartitioner {
  return {
    open({ conf, keyType: { headerSize, className }, partitions }) {
      if (!headerSize) throw illegalArgument(`binaryPartitioner takes Text or Bytes keys, not ${className}`);
      const from = first ?? conf.get(leftOffset);
      const to = last ?? conf.get(rightOffset);
      return (key) => {
        key.skip(headerSize(key.bytes[key.position]));
        const { bytes, position, remaining } = key;
        const wrap = (offset: number): number => position + Math.max(0, (offset + remaining) % remaining);
        return partitionOfHash(remaining === 0 ? 1 : hashBytes(bytes, wrap(from), wrap(to) + 1), partitions);
      };
    },
  };
}
