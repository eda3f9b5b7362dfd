import type { ComponentChildren, JSX } from 'preact';
import type { BufferTrace, Level, Spill } from '../../../mapreduce/task/recording.ts';
import { Card, Empty } from '../parts/layout.tsx';
import { PagedTable, type Column } from '../parts/table.tsx';
import { ticksUpTo } from '../parts/ticks.ts';
import { bytes, compact, count, number, t } from '../text.ts';

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [820, 250, 70, 30, 205];
const NUMBERED_SPILLS = 24;

/** The sampled levels, with a fall to nothing at each spill. It ends where the recorded spills do. */
function outlineOf({ levels, spills, spillCount, merge }: BufferTrace): Level[] {
  const isCut = spillCount > spills.length;
  const drains = [...spills, ...(merge && !isCut ? [merge] : [])].map(({ level }) => level);
  const end = isCut ? drains[drains.length - 1][0] : Infinity;
  const falls = drains.flatMap((level): Level[] => [level, [level[0], 0]]);
  return [[0, 0] as const, ...levels.filter(([records]) => records <= end), ...falls].sort(
    ([a], [b]) => a - b,
  );
}

function Chart({ trace }: { trace: BufferTrace }): JSX.Element {
  const { limitBytes, spills } = trace;
  const outline = outlineOf(trace);
  const records = Math.max(1, outline[outline.length - 1][0]);
  const peak = Math.max(1, ...outline.map(([, used]) => used));
  // A small input would otherwise be a flat line.
  const isZoomed = peak < limitBytes / 8;
  const top = isZoomed ? peak : Math.max(peak, limitBytes);
  const x = (at: number): number => LEFT + ((WIDTH - LEFT - 24) * at) / records;
  const y = (used: number): number => BOTTOM - ((BOTTOM - TOP) * used) / top;
  const threshold = t(`The buffer spills at ${bytes(limitBytes)}`, `缓冲区在 ${bytes(limitBytes)} 时溢写`);
  return (
    <svg class="chart map" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={threshold}>
      {[0, 0.5, 1]
        .map((part) => part * (isZoomed ? peak : limitBytes))
        .map((used) => (
          <>
            <path
              class={used === limitBytes ? 'threshold' : 'rule'}
              d={`M${LEFT} ${y(used)}H${WIDTH - 24}`}
            />
            <text x={LEFT - 8} y={y(used) + 4} text-anchor="end">
              {bytes(used)}
            </text>
          </>
        ))}
      <path class="area" d={`M${outline.map(([at, used]) => `${x(at)} ${y(used)}`).join('L')}V${BOTTOM}`} />
      <text class="threshold" x={LEFT} y={12}>
        {threshold}
        {isZoomed && t(', far above this chart', '，远高于本图的范围')}
      </text>
      {spills.length <= NUMBERED_SPILLS &&
        spills.map(({ level: [at, used] }, index) => (
          <g class="spill" transform={`translate(${x(at)} ${y(used)})`}>
            <circle r="10" />
            <text y="4">{index + 1}</text>
          </g>
        ))}
      {ticksUpTo(records, 1).map((tick) => (
        <text x={x(tick)} y={BOTTOM + 18} text-anchor="middle">
          {compact(tick)}
        </text>
      ))}
      <text x={(WIDTH + LEFT) / 2} y={HEIGHT - 5} text-anchor="middle">
        {t('pairs written by the map', 'map 已写出的键值对')}
      </text>
    </svg>
  );
}

function columnsFor({ spills, spillCount, merge }: BufferTrace): Column<Spill>[] {
  const last =
    spillCount > 0
      ? t(`The rest, merged with ${count(spillCount, 'spill')}`, `剩余部分，与 ${spillCount} 个溢写文件归并`)
      : t('The map’s output', 'Map 的输出');
  const nameOf = (spill: Spill): string =>
    spill === merge ? last : `${t('Spill', '溢写')} ${spills.indexOf(spill) + 1}`;
  return [
    { title: '', look: 'wide', cell: nameOf },
    { title: t('After pair', '发生于第几对'), look: 'figure', cell: ({ level }) => number(level[0]) },
    { title: t('In the buffer', '缓冲区占用'), look: 'figure', cell: ({ level }) => bytes(level[1]) },
    { title: t('Pairs to disk', '落盘的键值对'), look: 'figure', cell: ({ records }) => number(records) },
    { title: t('File', '文件大小'), look: 'figure', cell: (spill) => bytes(spill.bytes) },
  ];
}

export function SortBuffer({ trace, tools }: { trace?: BufferTrace; tools: ComponentChildren }): JSX.Element {
  return (
    <Card
      title={t('Sort buffer', '排序缓冲区')}
      note={t(
        'When it is full, it is sorted and spilled to disk. mapreduce.task.io.sort.mb sets its size.',
        '写满后先排序，再溢写到磁盘。它的大小由 mapreduce.task.io.sort.mb 决定。',
      )}
      tools={tools}
    >
      {trace ? (
        <>
          <Chart trace={trace} />
          <PagedTable
            columns={columnsFor(trace)}
            rows={[...trace.spills, ...(trace.merge ? [trace.merge] : [])]}
            keyOf={({ level }) => level.join()}
          />
        </>
      ) : (
        <Empty>{t('This map has not begun.', '这个 map 还没有开始。')}</Empty>
      )}
    </Card>
  );
}
