import type { JSX } from 'preact';
import type { NodeOverview, Overview } from '../../../hdfs/protocol/inspection-protocol.ts';
import type { Compute, Worker } from '../../views.ts';
import { inflict, type Process } from '../faults.tsx';
import type { Watched } from '../live.ts';
import { titleOf } from '../own-daemon.ts';
import { Icon, IconButton, type IconName } from '../parts/icon.tsx';
import { Badge, Meter, type Tone } from '../parts/layout.tsx';
import { byName, bytes, count, megabytes, number, t } from '../text.ts';
import { Heartbeat } from './heartbeat.tsx';
import { placeDaemons, type Placed } from './placement.ts';

const WORKER_ROLES = ['datanode', 'nodemanager', 'tasktracker'];

/** A worker is what its master takes it for, which lags behind what has become of its process. */
function stateOf({ process, node, worker }: Placed): readonly [Tone, string] {
  if (node?.liveness === 'dead') return ['bad', t('Dead', '已死亡')];
  if (worker?.isLost) return ['bad', t('Lost', '已丢失')];
  if (node?.liveness === 'stale') return ['warn', t('Silent', '无心跳')];
  if (process === 'down') return ['bad', t('Down', '已停止')];
  if (process === 'paused') return ['warn', t('Paused', '已暂停')];
  if (node?.adminState === 'DECOMMISSIONED') return ['idle', t('Retired', '已退役')];
  if (node?.adminState === 'DECOMMISSION_INPROGRESS') return ['warn', t('Retiring', '退役中')];
  return ['good', t('Up', '运行中')];
}

function Controls({
  daemon: { role, host, process },
  title,
}: {
  daemon: Placed;
  title: string;
}): JSX.Element {
  const button = (icon: IconName, action: string, english: string, chinese: string): JSX.Element => (
    <IconButton
      icon={icon}
      label={t(`${english} the ${title} on ${host}`, `${chinese} ${host} 上的 ${title}`)}
      onClick={() => inflict({ action, target: `${role}@${host}` })}
    />
  );
  return (
    <span class="controls">
      {process === 'running'
        ? button('pause', 'pause', 'Pause', '暂停')
        : button('play', process === 'down' ? 'restart' : 'resume', 'Revive', '恢复')}
      {process !== 'down' && button('kill', 'kill', 'Kill', '杀死')}
    </span>
  );
}

function Storage({ node }: { node: NodeOverview }): JSX.Element {
  return (
    <>
      <Heartbeat heardAt={node.heardAt} />
      <Meter fraction={node.used / node.capacity} />
      <p class="facts">
        <span>{t(count(node.replicas, 'replica'), `${number(node.replicas)} 个副本`)}</span>
        <span>
          {bytes(node.used)} / {bytes(node.capacity)}
        </span>
      </p>
    </>
  );
}

function Load({ worker: { capacity, used, containers = 0 } }: { worker: Worker }): JSX.Element {
  if (used === undefined) return <p class="facts">{t(count(capacity, 'slot'), `${capacity} 个槽位`)}</p>;
  return (
    <>
      <Meter fraction={used / capacity} tone="map" />
      <p class="facts">
        <span>{t(count(containers, 'container'), `${containers} 个容器`)}</span>
        <span>
          {megabytes(used)} / {megabytes(capacity)}
        </span>
      </p>
    </>
  );
}

function Host({ name, daemons }: { name: string; daemons: readonly Placed[] }): JSX.Element {
  const tones = daemons.map((daemon) => stateOf(daemon)[0]);
  const worst = (['bad', 'warn'] as const).find((tone) => tones.includes(tone)) ?? 'well';
  const rack = daemons.find(({ node }) => node)?.node?.rack;
  return (
    <section class={`host ${worst}`} aria-label={name}>
      <h2>
        <Icon name="server" /> {name} {rack !== '/default-rack' && <small>{rack}</small>}
      </h2>
      <ul>
        {daemons.map((daemon) => {
          const title = titleOf(daemon.role);
          const [tone, state] = stateOf(daemon);
          return (
            <li key={daemon.role} class={tone}>
              <header>
                <h3>{title}</h3>
                <Badge tone={tone}>{state}</Badge>
                {daemon.process && <Controls daemon={daemon} title={title} />}
              </header>
              {daemon.node && <Storage node={daemon.node} />}
              {daemon.worker && <Load worker={daemon.worker} />}
            </li>
          );
        })}
      </ul>
    </section>
  );
}

interface HostsProps {
  readonly storage: Watched<Overview>;
  readonly compute: Watched<Compute>;
  readonly processes?: readonly Process[];
}

export function Hosts({ storage, compute, processes }: HostsProps): JSX.Element {
  const current = <View,>({ view, problem }: Watched<View>): View | undefined => (problem ? undefined : view);
  const daemons = placeDaemons(current(storage), current(compute), processes);
  const row = (areWorkers: boolean): JSX.Element[] => {
    const chosen = daemons.filter(({ role }) => WORKER_ROLES.includes(role) === areWorkers);
    return [...new Set(chosen.map(({ host }) => host))]
      .sort(byName)
      .map((name) => <Host key={name} name={name} daemons={chosen.filter(({ host }) => host === name)} />);
  };
  return (
    <div>
      <div class="masters">{row(false)}</div>
      <div class="workers">{row(true)}</div>
    </div>
  );
}
