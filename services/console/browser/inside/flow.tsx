/** The whole job in figures, from its counters. */
import type { JSX } from 'preact';
import type { TaskKind } from '../../../mapreduce/api/context.ts';
import type { Job } from '../../views.ts';
import { Card, Empty, Meter, Stat } from '../parts/layout.tsx';
import { bytes, count, number, percent, t } from '../text.ts';

type Totals = Partial<Job['totals']>;

/** A combiner may see a record more than once, so its own two counters do not say what was left. */
function shuffledRecords({
  MAP_OUTPUT_RECORDS = 0,
  COMBINE_INPUT_RECORDS = 0,
  COMBINE_OUTPUT_RECORDS = 0,
}: Totals): number {
  return MAP_OUTPUT_RECORDS - COMBINE_INPUT_RECORDS + COMBINE_OUTPUT_RECORDS;
}

export function Flow({
  tasks,
  totals,
}: {
  tasks: Readonly<Record<TaskKind, number>>;
  totals: Totals;
}): JSX.Element {
  const total = (name: string): string => number(totals[name] ?? 0);
  const shuffled = bytes(totals.MAP_OUTPUT_MATERIALIZED_BYTES ?? 0);
  return (
    <div class="stats flow">
      <Stat label={t('Input', '输入')} value={total('MAP_INPUT_RECORDS')}>
        {t(`records in ${count(tasks.map, 'split')}`, `条记录，分成 ${number(tasks.map)} 个切片`)}
      </Stat>
      <Stat label="Map" value={total('MAP_OUTPUT_RECORDS')} tone="map">
        {t('pairs written', '个键值对被写出')}
      </Stat>
      {tasks.reduce > 0 && (
        <>
          <Stat label="Shuffle" value={number(shuffledRecords(totals))} tone="spare">
            {t(`pairs to move, ${shuffled}`, `个键值对要传输，共 ${shuffled}`)}
          </Stat>
          <Stat label="Reduce" value={total('REDUCE_INPUT_GROUPS')} tone="reduce">
            {t(`groups in ${count(tasks.reduce, 'task')}`, `组，由 ${number(tasks.reduce)} 个任务处理`)}
          </Stat>
          <Stat label={t('Output', '输出')} value={total('REDUCE_OUTPUT_RECORDS')}>
            {t('records', '条记录')}
          </Stat>
        </>
      )}
    </div>
  );
}

export function Combiner({ totals }: { totals: Totals }): JSX.Element {
  const before = totals.MAP_OUTPUT_RECORDS ?? 0;
  const after = shuffledRecords(totals);
  const bar = (label: string, records: number, tone: 'map' | 'spare'): JSX.Element => (
    <div>
      <p class="facts">
        <strong>{label}</strong>
        <span>{number(records)}</span>
      </p>
      <Meter fraction={records / Math.max(before, after)} tone={tone} />
    </div>
  );
  return (
    <Card
      title="Combiner"
      note={t(
        'It reduces each map’s output before that leaves the node.',
        '它在 map 的输出离开节点之前，先做一次局部归约。',
      )}
    >
      {totals.COMBINE_INPUT_RECORDS ? (
        <div class="saving">
          <p>
            <strong>{percent(Math.max(0, 1 - after / before))}</strong>
            {t('fewer pairs to shuffle', '的键值对不必再传输')}
          </p>
          {bar(t('Before', '合并前'), before, 'map')}
          {bar(t('After', '合并后'), after, 'spare')}
        </div>
      ) : (
        <Empty>
          {t('No combiner has run, so every pair is shuffled.', '没有运行 combiner，所有键值对都要传输。')}
        </Empty>
      )}
    </Card>
  );
}
