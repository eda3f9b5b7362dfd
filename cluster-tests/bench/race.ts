import { execFileSync } from 'node:child_process';
import type { Bench } from './bench.ts';
import { describeSetting, type Result } from './report/result.ts';
import type { Row } from './row.ts';

/** The sides take turns, so that a slow spell of the machine falls on them all. */
export async function race(row: Row, bench: Bench, runs: number): Promise<Result> {
  const { title, trials, finish } = await row.prepare(bench);
  console.error(`${row.name}: ${title}`);
  const sides: Result['sides'] = {};
  let expected: string | undefined;
  try {
    for (let run = 0; run < runs; run++) {
      for (const side of bench.sides.filter((each) => trials[each])) {
        // No side waits for the disk to take what another wrote.
        execFileSync('sync');
        const { value, outcome, note } = await trials[side]();
        console.error(`  ${side}: ${value.toFixed(2)} ${row.unit} ${note ?? ''}`);
        expected ??= outcome;
        if (outcome !== expected)
          throw new Error(`${side} gave ${outcome}, and the first run gave ${expected}`);
        sides[side] = { values: [...(sides[side]?.values ?? []), Number(value.toPrecision(4))], note };
      }
    }
  } finally {
    await finish?.();
  }
  return { name: row.name, title, unit: row.unit, targets: row.targets, sides, setting: describeSetting() };
}
