import { escapeXml } from '../../../services/common/xml.ts';
import { PEERS, type Peer } from '../row.ts';
import { formatRatio, ratio, type Result } from './result.ts';

const WIDTH = 900;
const [LEFT, RIGHT, TOP] = [400, 840, 64];
const [BAR, GAP] = [13, 9];
const TICKS = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64];
const COLOURS: Record<Peer, string> = { hadoop: '#2563eb', spark: '#d97706' };

/** The scale is logarithmic, so that losing by half looks as large as winning by twice. */
function place(times: number): number {
  const [least, most] = [TICKS[0], TICKS.at(-1)];
  const share = Math.log(Math.min(most, Math.max(least, times)) / least) / Math.log(most / least);
  return Math.round(LEFT + share * (RIGHT - LEFT));
}

const label = (x: number, y: number, text: string, anchor = 'start') =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}">${escapeXml(text)}</text>`;

const box = (x: number, y: number, width: number, height: number, fill: string) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}"/>`;

function bar(result: Result, peer: Peer, y: number): string[] {
  const [times, target] = [ratio(result, peer), result.targets[peer]];
  const [from, to] = [place(1), place(times)].sort((a, b) => a - b);
  return [
    box(from, y, to - from, BAR - 2, COLOURS[peer]),
    target ? box(place(target) - 1, y - 1, 2, BAR, '#111827') : '',
    label(Math.max(to, place(target ?? 1)) + 6, y + BAR - 3, formatRatio(times)),
  ];
}

/** A bar for each ratio, and a mark at its target. */
export function renderChart(results: Result[]): string {
  const rows: string[] = [];
  let y = TOP;
  for (const result of results) {
    const peers = PEERS.filter((peer) => ratio(result, peer) !== undefined);
    if (peers.length === 0) continue;
    rows.push(label(LEFT - 8, y + (peers.length * BAR) / 2 + 3, result.title, 'end'));
    rows.push(...peers.flatMap((peer, index) => bar(result, peer, y + index * BAR)));
    y += peers.length * BAR + GAP;
  }
  const grid = TICKS.flatMap((tick) => [
    box(place(tick), TOP - 6, 1, y - TOP + 6, tick === 1 ? '#6b7280' : '#e5e7eb'),
    label(place(tick), TOP - 12, `${tick}x`, 'middle'),
  ]);
  const legend = [
    ['Apache Hadoop', COLOURS.hadoop, 12],
    ['Spark', COLOURS.spark, 12],
    ['Aim', '#111827', 2],
  ] as const;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + GAP}" font-family="sans-serif" font-size="12">`,
    box(0, 0, WIDTH, y + GAP, 'white'),
    label(LEFT - 8, 24, 'How many times better Tusker is than', 'end'),
    ...legend.flatMap(([name, colour, width], index) => [
      box(LEFT + 12 - width + 130 * index, 14, width, 12, colour),
      label(LEFT + 18 + 130 * index, 24, name),
    ]),
    ...grid,
    ...rows.filter(Boolean),
    '</svg>\n',
  ].join('\n');
}
