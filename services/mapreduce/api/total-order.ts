import { textSetting } from '../../common/config/setting.ts';
import { illegalArgument } from '../../common/errors.ts';
import { randomInt, seededRandom, type Random } from '../../common/platform/random.ts';
import { arrayOf, Bytes, DataInput, deserialize, serialize } from '../../common/writables/index.ts';
import { orderingOf } from '../task/sort/key-order.ts';
import type { RawPartitioner, RecordChoice, SamplingContext } from './keys.ts';

/** The serialised keys at which each reducer after the first begins, in base64. */
const cutPoints = textSetting('tusker.totalorderpartitioner.cuts', '');
const KeyList = arrayOf(Bytes);

const DEFAULT_MAX_SPLITS = 10;
const DEFAULT_SAMPLES = 10_000;
const MAX_SAMPLES = 100_000;

/** Fixed, so that the same input always gives the same part files. */
const SEED = 1;

export interface Sampler {
  readonly maxSplits: number;
  /** From more keys than this, so many are kept at random. */
  readonly maxSamples: number;
  /** Which records of one split to take, out of `splits` that are read. */
  choose(splits: number, random: Random): RecordChoice;
}

/** Takes each record with the probability `frequency`. */
export function randomSampler(frequency: number, samples: number, maxSplits = DEFAULT_MAX_SPLITS): Sampler {
  return {
    maxSplits,
    maxSamples: samples,
    choose: (_splits, random) => ({ isChosen: () => random.next() < frequency, limit: Infinity }),
  };
}

/** Takes records at even intervals, which suits input that is already sorted. */
export function intervalSampler(frequency: number, maxSplits = DEFAULT_MAX_SPLITS): Sampler {
  return {
    maxSplits,
    maxSamples: MAX_SAMPLES,
    choose() {
      let seen = 0;
      const isChosen = (): boolean => Math.ceil(seen * frequency) < Math.ceil(++seen * frequency);
      return { isChosen, limit: Infinity };
    },
  };
}

/** Takes the first records of each split. It reads the least, and suits input in random order. */
export function splitSampler(samples: number, maxSplits = DEFAULT_MAX_SPLITS): Sampler {
  return {
    maxSplits,
    maxSamples: samples,
    choose: (splits) => ({ isChosen: () => true, limit: Math.ceil(samples / splits) }),
  };
}

/**
 * Gives each reducer a range of keys, so that the part files in turn are one sorted whole. The ranges come
 * from a sample of the map's output, or from the keys at which the second and later reducers begin.
 */
export function totalOrderPartitioner(
  source: Sampler | readonly unknown[] = splitSampler(DEFAULT_SAMPLES),
): RawPartitioner {
  return {
    async prepare<K>(context: SamplingContext<K>) {
      const { keyType, partitions } = context;
      const isSampled = 'choose' in source;
      const keys = isSampled
        ? await sample(source, context)
        : source.map((key) => serialize(keyType, key as K));
      if (!isSampled && keys.length !== partitions - 1) {
        throw illegalArgument(`${partitions} reducers need ${partitions - 1} cut points, not ${keys.length}`);
      }
      const { compare } = orderingOf(context.sortBy, keyType);
      const sorted = keys.map((key) => new DataInput(key)).sort(compare);
      const cuts = Array.from(
        { length: sorted.length > 0 ? partitions - 1 : 0 },
        (_, cut) => sorted[Math.floor(((cut + 1) * sorted.length) / partitions)].bytes,
      );
      context.conf.set(cutPoints, serialize(KeyList, cuts).toString('base64'));
    },

    open({ conf, sortBy, keyType }) {
      const cuts = deserialize(KeyList, Buffer.from(conf.get(cutPoints), 'base64')).map(
        (key) => new DataInput(key),
      );
      const { compare } = orderingOf(sortBy, keyType);
      return (key) => {
        let low = 0;
        for (let high = cuts.length; low < high;) {
          const middle = (low + high) >> 1;
          if (compare(key, cuts[middle]) < 0) high = middle;
          else low = middle + 1;
        }
        return low;
      };
    },
  };
}

async function sample<K>(sampler: Sampler, context: SamplingContext<K>): Promise<Buffer[]> {
  const random = seededRandom(SEED);
  const splits = Math.min(sampler.maxSplits, context.splitCount);
  const reservoir: Buffer[] = [];
  let seen = 0;
  const keep = (key: K): void => {
    const place = seen++ < sampler.maxSamples ? reservoir.length : randomInt(random, seen);
    if (place < sampler.maxSamples) reservoir[place] = serialize(context.keyType, key);
  };
  for (let step = 0; step < splits; step++) {
    await context.mapSample(
      Math.floor((step * context.splitCount) / splits),
      sampler.choose(splits, random),
      keep,
    );
  }
  return reservoir;
}
