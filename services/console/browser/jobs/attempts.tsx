import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { AttemptRecord } from '../../../mapreduce/history/job-record.ts';
import { useNow } from '../live.ts';
import { Badge, Card, Meter } from '../parts/layout.tsx';
import { Select } from '../parts/select.tsx';
import { PagedTable, type Column } from '../parts/table.tsx';
import { duration, gist, percent, t } from '../text.ts';
import { isRetry, shortId } from './attempt-names.ts';
import { StateBadge } from './state.tsx';

type Filter = readonly [label: string, keeps: (attempt: AttemptRecord) => boolean];

const filters = (): Record<string, Filter> => ({
  all: [t('All', '全部'), () => true],
  running: [t('Running', '运行中'), ({ state }) => state === 'RUNNING'],
  unsuccessful: [
    t('Failed or killed', '失败或被终止'),
    ({ state }) => state === 'FAILED' || state === 'KILLED',
  ],
  speculative: [t('Speculative', '推测执行'), ({ isSpeculative }) => isSpeculative],
  maps: ['Map', ({ kind }) => kind === 'map'],
  reduces: ['Reduce', ({ kind }) => kind === 'reduce'],
});

interface AttemptsProps {
  readonly attempts: readonly AttemptRecord[];
  readonly onChoose: (attempt: AttemptRecord) => void;
}

const columnsFor = (now: number, onChoose: AttemptsProps['onChoose']): Column<AttemptRecord>[] => [
  {
    title: t('Attempt', '尝试'),
    cell: (attempt) => (
      <button class="link" title={t('Show its log', '查看它的日志')} onClick={() => onChoose(attempt)}>
        {shortId(attempt)}
      </button>
    ),
  },
  { title: t('State', '状态'), cell: ({ state }) => <StateBadge state={state} /> },
  { title: t('Node', '节点'), cell: ({ host }) => host },
  {
    title: t('Notes', '说明'),
    look: 'wide',
    cell: (attempt) => (
      <>
        {attempt.isLocal && <Badge tone="map">{t('data-local', '数据本地')}</Badge>}{' '}
        {isRetry(attempt) && <Badge tone="warn">{t('retry', '重试')}</Badge>}{' '}
        {attempt.isSpeculative && <Badge tone="spare">{t('speculative', '推测执行')}</Badge>}{' '}
        {gist(attempt.diagnostics || attempt.status)}
      </>
    ),
  },
  {
    title: t('Progress', '进度'),
    cell: ({ kind, progress }) => (
      <span class="gauge">
        <Meter fraction={progress} tone={kind} /> {percent(progress)}
      </span>
    ),
  },
  {
    title: t('Time', '用时'),
    look: 'figure',
    cell: ({ startedAt, finishedAt = now }) => duration(finishedAt - startedAt),
  },
];

export function Attempts({ attempts, onChoose }: AttemptsProps): JSX.Element {
  const [filter, setFilter] = useState('all');
  const options = Object.entries(filters()).map(([name, [label]]) => [name, label] as const);
  const [, keeps] = filters()[filter];
  return (
    <Card
      title={t('Attempts', '任务尝试')}
      tools={<Select label={t('Show', '显示')} value={filter} options={options} onChange={setFilter} />}
    >
      <PagedTable
        key={filter}
        columns={columnsFor(useNow(), onChoose)}
        rows={attempts.filter(keeps)}
        keyOf={({ id }) => id}
      />
    </Card>
  );
}
