import { PEERS, type Peer, type Side } from '../row.ts';
import { formatRatio, median, ratio, type Result } from './result.ts';

const HEADINGS = ['Work', 'Runs', 'Tusker', 'Hadoop', 'Ratio', 'Spark', 'Ratio'];

function figure(result: Result, side: Side): string {
  const value = median(result, side);
  if (value === undefined) return '';
  const { note } = result.sides[side];
  return `${value >= 100 ? Math.round(value) : value.toPrecision(3)} ${result.unit}${note ? ` (${note})` : ''}`;
}

function verdict(result: Result, peer: Peer): string {
  const [times, target] = [ratio(result, peer), result.targets[peer]];
  if (times === undefined) return '';
  if (target === undefined) return formatRatio(times);
  return times >= target
    ? `${formatRatio(times)} (aim ${target}x)`
    : `**${formatRatio(times)} (aim ${target}x)**`;
}

/** Markdown. A ratio that misses its target is bold. */
export function renderTable(results: Result[]): string {
  const lines = results.map((result) => [
    result.title,
    Object.values(result.sides)[0]?.values.length,
    figure(result, 'tusker'),
    ...PEERS.flatMap((peer) => [figure(result, peer), verdict(result, peer)]),
  ]);
  const rule = HEADINGS.map((_, column) => (column === 0 ? '---' : '---:'));
  const table = [HEADINGS, rule, ...lines].map((cells) => `| ${cells.join(' | ')} |`);
  const settings = new Set(results.map(({ setting }) => `Measured on ${setting}.`));
  return [...table, '', ...settings].join('\n');
}
