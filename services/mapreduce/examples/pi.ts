// Estimates pi from the share of points in a square that fall inside its circle. The points come from Halton's
// sequence, which covers the square more evenly than chance does. The job's only result is a counter.
import { Null, defineJob, generatedInput, nullOutput, type Main } from 'tusker';
import { wholeNumber } from './support/parameters.ts';

const DECIMALS = 20;

/** Mirrors the digits of `index` around the point: 6 is 110 in base 2, and gives 0.011. */
function halton(index: number, base: number): number {
  let mirrored = 0;
  let scale = 1;
  while (index > 0) {
    const rest = Math.floor(index / base);
    mirrored = mirrored * base + index - rest * base;
    scale *= base;
    index = rest;
  }
  return mirrored / scale;
}

export const throwDarts = defineJob((conf) =>
  defineJob({
    name: 'QuasiMonteCarlo',
    reducers: 0,
    inputFormat: generatedInput(Number(conf.get('pi.points'))),
    mapOutput: { key: Null, value: Null },
    outputFormat: nullOutput(),
    map: {
      setup: (context) => context.counter('Pi', 'Points inside'),
      each(index, _nothing, _context, inside) {
        const x = halton(index + 1, 2) - 0.5;
        const y = halton(index + 1, 3) - 0.5;
        if (x * x + y * y <= 0.25) inside.increment();
      },
    },
  }),
);

/** More decimals than a number holds, rounded half up. */
function divide(dividend: number, divisor: number): string {
  const unit = 10n ** BigInt(DECIMALS);
  const scaled = (2n * BigInt(dividend) * unit + BigInt(divisor)) / (2n * BigInt(divisor));
  return `${scaled / unit}.${String(scaled % unit).padStart(DECIMALS, '0')}`;
}

export const main: Main = async (driver) => {
  const maps = wholeNumber('MAPS', driver.args[0]);
  const samples = wholeNumber('SAMPLES', driver.args[1]);
  driver.print(`Number of Maps  = ${maps}`);
  driver.print(`Samples per Map = ${samples}`);
  driver.print('Starting Job');
  const startTime = Date.now();
  const job = await driver.run(throwDarts, {
    conf: { 'mapreduce.job.maps': maps, 'pi.points': maps * samples },
  });
  driver.print(`Job Finished in ${(Date.now() - startTime) / 1000} seconds`);
  driver.print(`Estimated value of Pi is ${divide(4 * job.counter('Pi', 'Points inside'), maps * samples)}`);
};
