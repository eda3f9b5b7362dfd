import type { JSX } from 'preact';
import type { TaskKind } from '../../../mapreduce/api/context.ts';
import type { JobInside, ShuffleMatrix } from '../../../mapreduce/history/job-inside.ts';
import { Card, Empty, hueOf, share } from '../parts/layout.tsx';
import { Table, type Column } from '../parts/table.tsx';
import { bytes, count, number, t } from '../text.ts';

const ROOMY_COLUMNS = 8;
const ROOMY_ROWS = 12;
/** A reduce with this many times the mean holds up its job. */
const SKEWED = 1.5;

/** As in `m3`, or `m0–9` for a band. */
function bandName(letter: string, index: number, size: number, tasks: number): string {
  const [first, last] = [index * size, Math.min(tasks, (index + 1) * size) - 1];
  return first === last ? `${letter}${first}` : `${letter}${first}–${last}`;
}

export function Shuffle({
  matrix,
  tasks,
}: {
  matrix: ShuffleMatrix;
  tasks: Readonly<Record<TaskKind, number>>;
}): JSX.Element {
  const { rows, mapsPerRow, reducesPerColumn } = matrix;
  const columns = rows[0] ?? [];
  const most = Math.max(1, ...rows.flat());
  const looks = [columns.length > ROOMY_COLUMNS && 'narrow', rows.length > ROOMY_ROWS && 'low'];
  return (
    <Card
      title="Shuffle"
      note={t('The bytes that each map has for each reduce.', '每个 map 要交给每个 reduce 的字节数。')}
    >
      <table class={`matrix ${looks.filter(Boolean).join(' ')}`}>
        <tr>
          <td />
          {columns.map((_, column) => (
            <th scope="col">
              <span>{bandName('r', column, reducesPerColumn, tasks.reduce)}</span>
            </th>
          ))}
        </tr>
        {rows.map((row, index) => (
          <tr>
            <th scope="row">{bandName('m', index, mapsPerRow, tasks.map)}</th>
            {row.map((size) => (
              <td style={{ '--heat': share(0.04 + (0.56 * size) / most) }} title={bytes(size)}>
                <span>{bytes(size)}</span>
              </td>
            ))}
          </tr>
        ))}
      </table>
    </Card>
  );
}

const groupColumns = (): Column<JobInside['largestGroups'][number]>[] => [
  { title: t('Largest groups', '最大的几组'), look: 'wide', cell: ({ key }) => <code>{key}</code> },
  { title: 'Reduce', cell: ({ reduce }) => `r${reduce}` },
  { title: t('Values', '值的个数'), look: 'figure', cell: ({ size }) => number(size) },
];

export function Skew({
  inside: { loads, largestGroups },
  mean,
}: {
  inside: JobInside;
  mean: number;
}): JSX.Element {
  const most = Math.max(...loads.map(({ records }) => records));
  const times = number(most / mean);
  const verdict =
    most / mean >= SKEWED
      ? t(
          `The busiest reduce has ${times} times the mean, and the job waits for it.`,
          `最忙的 reduce 是平均值的 ${times} 倍，整个作业都要等它。`,
        )
      : t('No reduce has much more than its share.', '各个 reduce 的负载比较均衡。');
  return (
    <Card title={t('Skew', '数据倾斜')} note={most > 0 && loads.length > 1 && verdict}>
      {most > 0 ? (
        <>
          <div class="loads">
            {loads.map(({ reduce, records, groups }) => (
              <>
                <strong>r{reduce}</strong>
                <span class={`meter ${hueOf(reduce)}`}>
                  <i style={{ width: share(records / most) }} />
                </span>
                <span>
                  {t(
                    `${count(records, 'pair')} in ${count(groups, 'group')}`,
                    `${number(records)} 对，${number(groups)} 组`,
                  )}
                </span>
              </>
            ))}
          </div>
          <Table
            columns={groupColumns()}
            rows={largestGroups}
            keyOf={(group) => largestGroups.indexOf(group)}
          />
        </>
      ) : (
        <Empty>{t('No reduce has read anything.', '还没有 reduce 读到数据。')}</Empty>
      )}
    </Card>
  );
}
