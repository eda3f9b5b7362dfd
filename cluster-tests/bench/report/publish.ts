import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { renderChart } from './chart.ts';
import type { Result } from './result.ts';
import { renderTable } from './table.ts';

const RESULTS = 'cluster-tests/bench/results.jsonl';
const MANUAL = 'docs/performance.md';
const CHART = 'docs/performance.svg';
const FIGURES = /(?<=<!-- prettier-ignore-start -->).*(?=<!-- prettier-ignore-end -->)/s;

/** Saves a row in the place of its last result, and draws the manual's table and chart again. */
export function publish(result: Result, order: string[]): void {
  const lines = existsSync(RESULTS) ? readFileSync(RESULTS, 'utf8').split('\n').filter(Boolean) : [];
  const known: Result[] = [result, ...lines.map((line) => JSON.parse(line))];
  const results = order.flatMap((name) => known.find((each) => each.name === name) ?? []);
  writeFileSync(RESULTS, results.map((each) => `${JSON.stringify(each)}\n`).join(''));
  writeFileSync(CHART, renderChart(results));
  const figures = `\n![The table's ratios, as bars](performance.svg)\n\n${renderTable(results)}\n`;
  writeFileSync(
    MANUAL,
    readFileSync(MANUAL, 'utf8').replace(FIGURES, () => figures),
  );
}
