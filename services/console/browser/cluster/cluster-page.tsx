import type { JSX } from 'preact';
import type { Overview } from '../../../hdfs/protocol/inspection-protocol.ts';
import { useProcesses } from '../faults.tsx';
import { useNow, useTopic, type Watched } from '../live.ts';
import { Icon } from '../parts/icon.tsx';
import { Empty, Heading, Meter, Notice, Stat, type Tone } from '../parts/layout.tsx';
import { ago, bytes, count, number, t, wholeDuration } from '../text.ts';
import { Events } from './events.tsx';
import { Hosts } from './hosts.tsx';

type Verdict = readonly [tone: Tone, headline: string, detail?: string];

/** The one thing that a class should know first. */
function verdictOn({ view, problem }: Watched<Overview>): Verdict {
  if (!view || problem) return ['bad', t('The NameNode is not answering', 'NameNode 没有响应'), problem];
  const { nodes, missing, underReplicated: short, safeMode } = view;
  const [dead, stale] = ['dead', 'stale'].map((state) => nodes.filter(({ liveness }) => liveness === state));
  const who = (some: typeof nodes): string =>
    some.length === 1
      ? t(`${some[0].name} is`, `${some[0].name} `)
      : t(`${some.length} DataNodes are`, `${some.length} 个 DataNode `);
  const blocks =
    short > 0
      ? t(`Replicas are lacking for ${count(short, 'block')}.`, `有 ${number(short)} 个块的副本不足。`)
      : t('Every block has all its replicas.', '每个块的副本都齐全。');

  if (missing > 0) {
    const advice = t(
      'Their files cannot be read until a node that holds them is back.',
      '保存它们的节点恢复之前，相关文件无法读取。',
    );
    return [
      'bad',
      t(`No replica is left of ${count(missing, 'block')}`, `有 ${number(missing)} 个块已没有副本`),
      advice,
    ];
  }
  if (dead.length > 0) return ['bad', who(dead) + t(' dead', '已死亡'), blocks];
  if (stale.length > 0) {
    const limit = wholeDuration(view.deadAfterMs);
    const rule = t(
      `After ${limit} without a heartbeat, a DataNode counts as dead.`,
      `连续 ${limit}没有心跳，DataNode 就被判定为死亡。`,
    );
    return ['warn', who(stale) + t(' silent', '没有心跳'), rule];
  }
  if (safeMode !== undefined) return ['warn', t('HDFS is in safe mode', 'HDFS 处于安全模式'), safeMode];
  if (nodes.length === 0) return ['warn', t('No DataNode has joined yet', '还没有 DataNode 加入')];
  if (short > 0) return ['warn', t('Some blocks need more replicas', '部分块需要更多副本'), blocks];
  return ['good', t('HDFS is healthy', 'HDFS 运行正常'), blocks];
}

function Figures({ storage }: { storage: Overview }): JSX.Element {
  const { nodes, files, directories, underReplicated, missing, corrupt, safeMode } = storage;
  const now = useNow();
  const live = nodes.filter(({ liveness }) => liveness !== 'dead');
  const total = (figure: 'used' | 'capacity' | 'remaining'): number =>
    live.reduce((sum, node) => sum + node[figure], 0);
  const edits = storage.lastTxid - storage.imageTxid;
  const isSafeModeOn = safeMode !== undefined;
  return (
    <div class="stats">
      <Stat label={t('Stored', '已存储')} value={bytes(total('used'))}>
        <Meter fraction={total('used') / total('capacity')} />
        {t(
          `${bytes(total('remaining'))} free of ${bytes(total('capacity'))}`,
          `剩余 ${bytes(total('remaining'))}，共 ${bytes(total('capacity'))}`,
        )}
      </Stat>
      <Stat label={t('Files', '文件')} value={number(files)}>
        {t(`in ${count(directories, 'directory', 'directories')}`, `位于 ${number(directories)} 个目录`)}
      </Stat>
      <Stat
        label={t('Blocks', '块')}
        value={number(storage.blocks)}
        tone={missing > 0 ? 'bad' : underReplicated + corrupt > 0 ? 'warn' : undefined}
      >
        {t(
          `${number(underReplicated)} short · ${number(corrupt)} corrupt · ${number(missing)} lost`,
          `${number(underReplicated)} 不足 · ${number(corrupt)} 损坏 · ${number(missing)} 丢失`,
        )}
      </Stat>
      <Stat
        label={t('Safe mode', '安全模式')}
        value={isSafeModeOn ? t('On', '开启') : t('Off', '关闭')}
        tone={isSafeModeOn ? 'warn' : undefined}
      >
        {isSafeModeOn ? t('HDFS is read-only', 'HDFS 只读') : t('HDFS takes writes', 'HDFS 可以写入')}
      </Stat>
      <Stat label={t('Checkpoint', '检查点')} value={ago(now - storage.checkpointedAt)}>
        <a href="#/edits">{t(`${count(edits, 'edit')} since`, `此后有 ${number(edits)} 条编辑`)}</a>
      </Stat>
    </div>
  );
}

export function ClusterPage(): JSX.Element {
  const storage = useTopic('storage', null);
  const compute = useTopic('compute', null);
  const processes = useProcesses();
  if (!storage.view && !storage.problem) return <Empty>{t('Loading…', '正在加载…')}</Empty>;
  const [tone, headline, detail] = verdictOn(storage);
  return (
    <>
      <div aria-live="polite">
        <Heading title={headline} note={detail}>
          <span class={`verdict ${tone}`}>
            <Icon name={tone === 'good' ? 'check' : 'alert'} />
          </span>
        </Heading>
      </div>
      {compute.problem && <Notice tone="bad">{compute.problem}</Notice>}
      {processes?.faults.map((fault) => (
        <Notice tone="warn">{fault}</Notice>
      ))}
      <div inert={storage.problem !== undefined}>{storage.view && <Figures storage={storage.view} />}</div>
      <div class="with-aside">
        <Hosts storage={storage} compute={compute} processes={processes?.daemons} />
        <Events events={storage.view?.events ?? []} applications={compute.view?.applications ?? []} />
      </div>
    </>
  );
}
