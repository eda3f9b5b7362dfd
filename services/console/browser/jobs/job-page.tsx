import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { TaskKind } from '../../../mapreduce/api/context.ts';
import { hasEnded, type AttemptRecord } from '../../../mapreduce/history/job-record.ts';
import type { Job } from '../../views.ts';
import { Inside } from '../inside/inside.tsx';
import { useNow, useTopic } from '../live.ts';
import { Icon } from '../parts/icon.tsx';
import { Card, Heading, Loaded, Meter, Notice, Stat } from '../parts/layout.tsx';
import { link } from '../route.ts';
import { count, dateTime, duration, number, percent, t } from '../text.ts';
import { Attempts } from './attempts.tsx';
import { askToKill } from './kill.ts';
import { Logs } from './logs.tsx';
import { StateBadge, stateOfJob } from './state.tsx';
import { Timeline } from './timeline.tsx';

function Figures({ job: { application, phases, attempts } }: { job: Job }): JSX.Element {
  const now = useNow();
  const { submittedAt, finishedAt = now } = application;
  const maps = attempts.filter(({ kind }) => kind === 'map');
  const local = maps.filter(({ isLocal }) => isLocal).length;
  const [failed, killed] = ['FAILED', 'KILLED'].map(
    (wanted) => attempts.filter(({ state }) => state === wanted).length,
  );
  const progress = (label: string, fraction: number, tone: TaskKind, tasks?: number): JSX.Element => (
    <Stat label={label} value={tasks === 0 ? '–' : percent(fraction)}>
      <Meter fraction={fraction} tone={tone} />
      {tasks !== undefined && t(count(tasks, 'task'), `${number(tasks)} 个任务`)}
    </Stat>
  );
  return (
    <div class="stats">
      <Stat label={t('Time', '用时')} value={duration(finishedAt - submittedAt)}>
        {t(`from ${dateTime(submittedAt)}`, `始于 ${dateTime(submittedAt)}`)}
      </Stat>
      {phases ? (
        <>
          {progress('Map', phases.progress.map, 'map', phases.tasks.map)}
          {progress('Reduce', phases.progress.reduce, 'reduce', phases.tasks.reduce)}
        </>
      ) : (
        progress(t('Progress', '进度'), application.progress, 'map')
      )}
      {maps.length > 0 && (
        <>
          <Stat label={t('Locality', '数据本地性')} value={percent(local / maps.length)}>
            {t(
              `${number(local)} of ${count(maps.length, 'map')} beside their data`,
              `${number(local)} / ${number(maps.length)} 次 map 在本地`,
            )}
          </Stat>
          <Stat
            label={t('Attempts', '任务尝试')}
            value={number(attempts.length)}
            tone={failed > 0 ? 'warn' : undefined}
          >
            {t(
              `${number(failed)} failed · ${number(killed)} killed`,
              `${number(failed)} 失败 · ${number(killed)} 被终止`,
            )}
          </Stat>
        </>
      )}
    </div>
  );
}

function Counters({ groups }: { groups: Job['counters'] }): JSX.Element {
  return (
    <Card title={t('Counters', '计数器')}>
      <div class="counters">
        {groups.map(({ title, counters }) => (
          <section>
            <h3>{title}</h3>
            <dl>
              {counters.map(([name, value]) => (
                <div>
                  <dt>{name}</dt>
                  <dd>{number(value)}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Card>
  );
}

function Overview({ job }: { job: Job }): JSX.Element {
  const { application, attempts, counters } = job;
  const [choice, setChoice] = useState<{ container: string; attemptId?: string }>();
  const logs = useRef<HTMLDivElement>(null);
  const choose = ({ id, container }: AttemptRecord): void => {
    setChoice({ container, attemptId: id });
    logs.current?.focus();
  };
  return (
    <>
      <Figures job={job} />
      {attempts.length > 0 && <Timeline job={job} chosenId={choice?.attemptId} onChoose={choose} />}
      {attempts.length > 0 && <Attempts attempts={attempts} onChoose={choose} />}
      <div ref={logs} tabIndex={-1}>
        <Logs
          id={application.id}
          chosen={choice?.container}
          diagnostics={attempts.find(({ id }) => id === choice?.attemptId)?.diagnostics}
          onChoose={(container) => setChoice({ container })}
        />
      </div>
      {counters.length > 0 && <Counters groups={counters} />}
    </>
  );
}

function JobHeading({ job: { application }, isInside }: { job: Job; isInside: boolean }): JSX.Element {
  const { id, name, type, user, queue, state } = application;
  return (
    <Heading
      title={
        <>
          {name || id} <StateBadge state={state} />
        </>
      }
      note={[id, type, user, t(`queue ${queue}`, `队列 ${queue}`)].join(' · ')}
      tools={
        <>
          {!hasEnded(application) && (
            <button onClick={() => askToKill(application)}>
              <Icon name="kill" /> {t('Kill', '终止')}
            </button>
          )}
          {type === 'TUSKER' && (
            <nav class="switch" aria-label={t('Views of the job', '作业的视图')}>
              <a href={link('jobs', id)} aria-current={!isInside && 'page'}>
                {t('Overview', '概览')}
              </a>
              <a href={link('jobs', id, 'inside')} aria-current={isInside && 'page'}>
                {t('Inside', '作业内部')}
              </a>
            </nav>
          )}
        </>
      }
    />
  );
}

export function JobPage({ id, isInside }: { id: string; isInside: boolean }): JSX.Element {
  return (
    <Loaded watched={useTopic('job', { id })}>
      {(job) => {
        const { state, diagnostics } = job.application;
        return (
          <>
            <JobHeading job={job} isInside={isInside} />
            {diagnostics && <Notice tone={stateOfJob(state)[0]}>{diagnostics}</Notice>}
            {isInside ? <Inside job={job} /> : <Overview job={job} />}
          </>
        );
      }}
    </Loaded>
  );
}
