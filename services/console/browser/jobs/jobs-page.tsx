import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { hasEnded, type JobState } from '../../../mapreduce/history/job-record.ts';
import type { Application, Compute, Queue } from '../../views.ts';
import { useNow, useTopic } from '../live.ts';
import { IconButton } from '../parts/icon.tsx';
import { Card, Empty, Heading, Loaded, Meter, Stat } from '../parts/layout.tsx';
import { Search } from '../parts/search.tsx';
import { PagedTable, Table, type Column } from '../parts/table.tsx';
import { link } from '../route.ts';
import { count, dateTime, duration, gist, megabytes, number, percent, t } from '../text.ts';
import { askToKill } from './kill.ts';
import { StateBadge, stateOfJob } from './state.tsx';

const applicationColumns = (now: number): Column<Application>[] => [
  {
    title: t('Name', '名称'),
    look: 'wide',
    cell: ({ id, name, state, diagnostics }) => (
      <>
        <a class="name" href={link('jobs', id)}>
          {name || id}
        </a>{' '}
        <small class="fields">{id}</small>
        {state !== 'SUCCEEDED' && diagnostics && (
          <p class={`reason ${stateOfJob(state)[0]}`}>{gist(diagnostics)}</p>
        )}
      </>
    ),
  },
  { title: t('State', '状态'), cell: ({ state }) => <StateBadge state={state} /> },
  {
    title: t('Progress', '进度'),
    // YARN gives 100% for whatever has ended, however it did.
    cell: ({ state, progress }) =>
      state !== 'FAILED' &&
      state !== 'KILLED' && (
        <span class="gauge">
          <Meter fraction={progress} tone={stateOfJob(state)[0]} /> {percent(progress)}
        </span>
      ),
  },
  { title: t('Type', '类型'), look: 'dim', cell: ({ type }) => type },
  { title: t('User', '用户'), look: 'dim', cell: ({ user }) => user },
  { title: t('Queue', '队列'), look: 'dim', cell: ({ queue }) => queue },
  { title: t('Submitted', '提交时间'), look: 'dim', cell: ({ submittedAt }) => dateTime(submittedAt) },
  {
    title: t('Time', '用时'),
    look: 'figure',
    cell: ({ submittedAt, finishedAt = now }) => duration(finishedAt - submittedAt),
  },
  {
    title: '',
    look: 'row-tools',
    cell: (job) =>
      !hasEnded(job) && (
        <IconButton
          icon="kill"
          label={t(`Kill ${job.name}`, `终止 ${job.name}`)}
          onClick={() => askToKill(job)}
        />
      ),
  },
];

const queueColumns = (active: readonly Application[]): Column<Queue>[] => [
  { title: t('Queue', '队列'), cell: ({ name }) => <strong>{name}</strong> },
  {
    title: '',
    look: 'wide',
    cell: ({ used }) =>
      used !== undefined && (
        <span class="gauge">
          <Meter fraction={used} tone="map" />{' '}
          {t(`${percent(used)} of the cluster`, `占集群的 ${percent(used)}`)}
        </span>
      ),
  },
  { title: t('Share', '份额'), look: 'figure', cell: ({ share }) => percent(share) },
  { title: t('Limit', '上限'), look: 'figure', cell: ({ limit }) => percent(limit) },
  {
    title: t('Jobs', '作业'),
    look: 'figure',
    cell: ({ name }) => active.filter(({ queue }) => queue === name).length,
  },
];

function Figures({ compute: { framework, workers, applications } }: { compute: Compute }): JSX.Element {
  const live = workers.filter(({ isLost }) => !isLost);
  const total = (figure: 'used' | 'capacity'): number =>
    live.reduce((sum, worker) => sum + (worker[figure] ?? 0), 0);
  const onWorkers = t(`on ${count(live.length, 'worker')}`, `位于 ${live.length} 个工作节点`);
  const tally = (state: JobState): JSX.Element => {
    const [tone, label] = stateOfJob(state);
    const jobs = applications.filter((each) => each.state === state).length;
    return <Stat label={label} value={number(jobs)} tone={jobs > 0 ? tone : undefined} />;
  };
  return (
    <div class="stats">
      {(['RUNNING', 'PREP', 'SUCCEEDED', 'FAILED'] as const).map(tally)}
      {framework === 'yarn' ? (
        <Stat label={t('Memory granted', '已分配内存')} value={megabytes(total('used'))}>
          {t(
            `of ${megabytes(total('capacity'))} ${onWorkers}`,
            `共 ${megabytes(total('capacity'))}，${onWorkers}`,
          )}
        </Stat>
      ) : (
        <Stat label={t('Slots', '槽位')} value={number(total('capacity'))}>
          {onWorkers}
        </Stat>
      )}
    </div>
  );
}

function Applications({ applications }: { applications: readonly Application[] }): JSX.Element {
  const [wanted, setWanted] = useState('');
  const now = useNow();
  const shown = applications.filter(({ id, name, user, queue, type }) =>
    [id, name, user, queue, type].some((field) => field.toLowerCase().includes(wanted.toLowerCase())),
  );
  return (
    <Card
      title={t('Applications', '应用')}
      tools={
        <Search hint={t('Name, user or queue…', '名称、用户或队列…')} value={wanted} onChange={setWanted} />
      }
    >
      {applications.length > 0 ? (
        <PagedTable key={wanted} columns={applicationColumns(now)} rows={shown} keyOf={({ id }) => id} />
      ) : (
        <Empty>
          {t('No job has run yet. Try: ', '还没有运行过作业。试试：')}
          <code>tusker example pi 4 100000</code>
        </Empty>
      )}
    </Card>
  );
}

export function JobsPage(): JSX.Element {
  return (
    <>
      <Heading title={t('Jobs', '作业')} />
      <Loaded watched={useTopic('compute', null)}>
        {(compute) =>
          compute.framework === 'local' ? (
            <Empty>
              {t(
                'This cluster is HDFS alone: jobs run inside their clients.',
                '这个集群只有 HDFS：作业在各自的客户端里运行。',
              )}
            </Empty>
          ) : (
            <>
              <Figures compute={compute} />
              <Applications applications={compute.applications} />
              <Card title={t('Queues', '队列')}>
                <Table
                  columns={queueColumns(compute.applications.filter((each) => !hasEnded(each)))}
                  rows={compute.queues}
                  keyOf={({ name }) => name}
                />
              </Card>
            </>
          )
        }
      </Loaded>
    </>
  );
}
