// K-means, one job for each round: map gives each point to its nearest centre, and reduce moves each centre to
// the mean of its points. The centres reach every task through the DistributedCache.
import { Double, Int, Long, Null, Text, arrayOf, defineJob, struct } from 'tusker';
import type { Main, TaskContext, ValueOf } from 'tusker';
import { badInput, wholeNumber } from './support/parameters.ts';
import { cachedRecords, decimal, fields, records } from './support/records.ts';
import { UNCOMPRESSED, withScratch } from './support/scratch.ts';

/** A centre that moves less than this, squared, has settled. */
const SETTLED = 1e-18;

type Point = number[];
const Cluster = struct({ sum: arrayOf(Double), size: Long });
type Cluster = ValueOf<typeof Cluster>;

const parsePoint = (line: string): Point => fields(line.trim()).map(decimal);

function readCentres(context: TaskContext): Point[] {
  const centres = cachedRecords(context, 'centres', parsePoint);
  if (centres.length === 0) throw badInput('The centres file is empty');
  return centres;
}

function squaredDistance(a: Point, b: Point): number {
  if (a.length !== b.length)
    throw badInput(`The point ${a.join(' ')} and the centre ${b.join(' ')} differ in length`);
  return a.reduce((total, coordinate, axis) => total + (coordinate - b[axis]) ** 2, 0);
}

function add(parts: Iterable<Cluster>): Cluster {
  const total: Cluster = { sum: [], size: 0 };
  for (const { sum, size } of parts) {
    sum.forEach((coordinate, axis) => (total.sum[axis] = (total.sum[axis] ?? 0) + coordinate));
    total.size += size;
  }
  return total;
}

export const moveCentres = defineJob({
  name: 'k-means',
  reducers: 1,
  inputFormat: records(parsePoint),
  mapOutput: { key: Int, value: Cluster },
  output: { key: Text, value: Null },
  map: {
    setup: readCentres,
    each(_offset, point, context, centres) {
      const distances = centres.map((centre) => squaredDistance(point, centre));
      context.write(distances.indexOf(Math.min(...distances)), { sum: point, size: 1 });
    },
    // A centre that wins no point must still reach the reducer.
    cleanup: (context, centres) => centres.forEach((_, index) => context.write(index, { sum: [], size: 0 })),
  },
  combine: (index, parts, context) => context.write(index, add(parts)),
  reduce: {
    setup: readCentres,
    each(index, parts, context, centres) {
      const { sum, size } = add(parts);
      const centre = size > 0 ? sum.map((total) => total / size) : centres[index];
      if (squaredDistance(centre, centres[index]) > SETTLED) context.counter('K-means', 'Moved').increment();
      context.write(centre.join('\t'), null);
    },
  },
});

export const main: Main = async (driver) => {
  const [input, firstCentres, output, roundsText = '20'] = driver.args;
  const rounds = wholeNumber('ROUNDS', roundsText);
  await withScratch(driver, output, async (scratch) => {
    let centres = await driver.fileSystems.qualify(firstCentres);
    let isSettled = false;
    for (let round = 1; ; round++) {
      const isLast = isSettled || round === rounds;
      const directory = isLast ? output : `${scratch}/${round}`;
      const result = await driver.run(moveCentres, {
        input,
        output: directory,
        conf: isLast ? {} : UNCOMPRESSED,
        files: [`${centres}#centres`],
      });
      if (isLast) return;
      isSettled = result.counter('K-means', 'Moved') === 0;
      centres = `${directory}/part-r-00000`;
    }
  });
};
