import type { JSX } from 'preact';
import type { NameNodeEvent } from '../../../hdfs/protocol/inspection-protocol.ts';
import type { Application } from '../../views.ts';
import { stateOfJob } from '../jobs/state.tsx';
import { Card, type Tone } from '../parts/layout.tsx';
import { link } from '../route.ts';
import { clockTime, count, number, t } from '../text.ts';

const EVENTS_SHOWN = 100;

type Telling = readonly [tone: Tone, text: JSX.Element | string];

function tellingOf(event: NameNodeEvent): Telling {
  switch (event.type) {
    case 'started':
      return ['idle', t('The NameNode started', 'NameNode 已启动')];
    case 'safeModeOn':
      return ['warn', t('Safe mode began', '进入安全模式')];
    case 'safeModeOff':
      return ['good', t('Safe mode ended', '退出安全模式')];
    case 'joined':
      return ['good', t(`${event.node} joined`, `${event.node} 已加入`)];
    case 'live':
      return ['good', t(`${event.node} is back`, `${event.node} 已恢复`)];
    case 'stale':
      return ['warn', t(`${event.node} fell silent`, `${event.node} 的心跳中断`)];
    case 'dead':
      return ['bad', t(`${event.node} was declared dead`, `${event.node} 被判定为死亡`)];
    case 'decommissioning':
      return ['warn', t(`${event.node} began to retire`, `${event.node} 开始退役`)];
    case 'decommissioned':
      return ['idle', t(`${event.node} has retired`, `${event.node} 已退役`)];
    case 'checkpoint':
      return [
        'accent',
        t(`Checkpoint at transaction ${number(event.count)}`, `检查点，到事务 ${number(event.count)} 为止`),
      ];
    case 'copied':
      return [
        'accent',
        t(`Ordered ${count(event.count, 'new replica')}`, `下令复制 ${number(event.count)} 个副本`),
      ];
    case 'corrupt':
      return [
        'bad',
        t(`Found ${count(event.count, 'bad replica')}`, `发现 ${number(event.count)} 个损坏的副本`),
      ];
  }
}

function eventsOfJob({ id, name, state, submittedAt, finishedAt }: Application): [number, Telling][] {
  const told = (what: string): JSX.Element => (
    <>
      <a href={link('jobs', id)}>{name || id}</a> {what.toLowerCase()}
    </>
  );
  const [tone, outcome] = stateOfJob(state);
  const submission: [number, Telling] = [submittedAt, ['map', told(t('submitted', '已提交'))]];
  return finishedAt ? [submission, [finishedAt, [tone, told(outcome)]]] : [submission];
}

export function Events(props: {
  events: readonly NameNodeEvent[];
  applications: readonly Application[];
}): JSX.Element {
  const all = [
    ...props.events.map((event): [number, Telling] => [event.at, tellingOf(event)]),
    ...props.applications.flatMap(eventsOfJob),
  ];
  const latest = all.sort(([a], [b]) => a - b).slice(-EVENTS_SHOWN);
  return (
    <Card title={t('Events', '事件')}>
      <ol class="events" tabIndex={0}>
        {latest.reverse().map(([at, [tone, text]]) => (
          <li class={tone}>
            <time>{clockTime(at)}</time>
            <span>{text}</span>
          </li>
        ))}
      </ol>
    </Card>
  );
}
