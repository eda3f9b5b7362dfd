import { illegalArgument } from '../../common/errors.ts';
import type { InputFormat, InputSplit } from '../api/input-format.ts';
import { requestedMaps } from './format-settings.ts';

const BLOCK_RECORDS = 8192;
const MAX_MAPS = 100_000;

/** The records numbered from `first` up to, but not including, `first + count`. */
export interface RangeSplit extends InputSplit {
  readonly first: number;
  readonly count: number;
}

/** Shares `records` evenly among `maps`, or fewer if there are too few to go round. */
export function rangeSplits(records: number, maps: number): RangeSplit[] {
  if (!Number.isSafeInteger(records) || records < 0) throw illegalArgument(`Cannot make ${records} records`);
  if (!Number.isInteger(maps) || maps < 1 || maps > MAX_MAPS) {
    throw illegalArgument(`The number of maps must be from 1 to ${MAX_MAPS}, not ${maps}`);
  }
  const splits = Math.min(maps, Math.max(records, 1));
  const firstOf = (index: number): number => Math.min(records, Math.ceil((records * index) / splits));
  return Array.from({ length: splits }, (_, index) => ({
    first: firstOf(index),
    count: firstOf(index + 1) - firstOf(index),
    // Longer splits are numbered first, so equal lengths keep the part files in the records' order.
    length: firstOf(1),
    hosts: [],
  }));
}

/** Reads no file: the keys are the numbers from 0 to `records - 1`, for a mapper that makes its own data. */
export function generatedInput(records: number, maps?: number): InputFormat<number, null, RangeSplit> {
  return {
    splits: ({ conf }) => Promise.resolve(rangeSplits(records, maps ?? conf.get(requestedMaps))),
    *read({ first, count }) {
      for (let start = 0; start < count; start += BLOCK_RECORDS) {
        const end = Math.min(count, start + BLOCK_RECORDS);
        yield {
          progress: end / count,
          forEach(visit) {
            for (let index = start; index < end; index++) visit(first + index, null);
          },
        };
      }
    },
  };
}
