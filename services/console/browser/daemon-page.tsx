import type { JSX } from 'preact';
import { useNow, useTopic } from './live.ts';
import { ownDaemon } from './own-daemon.ts';
import { Card, Heading, Loaded, Notice, Stat } from './parts/layout.tsx';
import { LogText } from './parts/log-text.tsx';
import { ago, bytes, duration, megabytes, number, t } from './text.ts';

type Figures = Readonly<Record<string, readonly [label: string, format?: (value: number) => string]>>;

const purposes = (): Readonly<Record<string, string>> => ({
  namenode: t(
    'Keeps the tree of files, and knows where each block is.',
    '管理文件目录树，并记录每个块在哪里。',
  ),
  secondarynamenode: t(
    'Merges the edit log into a new image, and hands that back to the NameNode.',
    '把编辑日志合并成新的镜像，再交还给 NameNode。',
  ),
  datanode: t(
    'Stores replicas of blocks, and reports them to the NameNode.',
    '保存块的副本，并向 NameNode 汇报。',
  ),
  resourcemanager: t(
    'Shares the cluster’s memory and cores among applications.',
    '在各个应用之间分配集群的内存和 CPU。',
  ),
  nodemanager: t(
    'Runs containers on this node, and serves their map output.',
    '在本节点上运行容器，并提供 map 的输出。',
  ),
  jobtracker: t(
    'Cuts jobs into tasks, and hands those to the TaskTrackers.',
    '把作业拆成任务，分派给各个 TaskTracker。',
  ),
  tasktracker: t(
    'Runs tasks in this node’s slots, and serves their map output.',
    '在本节点的槽位里运行任务，并提供 map 的输出。',
  ),
});

const gigabytes = (value: number): string => bytes(value * 2 ** 30);

/** The attributes that are worth a tile. The rest are at /jmx. */
const figures = (now: number): Figures => ({
  NumLiveDataNodes: [t('Live DataNodes', '存活的 DataNode')],
  FilesTotal: [t('Files and directories', '文件和目录')],
  BlocksTotal: [t('Blocks', '块')],
  LastWrittenTransactionId: [t('Last transaction', '最新事务')],
  LastCheckpointTime: [
    t('Last checkpoint', '上次检查点'),
    (at) => (at > 0 ? ago(now - at) : t('None yet', '还没有')),
  ],
  CheckpointPeriodMs: [t('Checkpoint every', '检查点周期'), duration],
  CheckpointSize: [t('Or when edits reach', '或编辑日志达到'), bytes],
  CheckpointTransactions: [t('Or after transactions', '或事务数达到')],
  NumBlocks: [t('Replicas', '副本')],
  DfsUsed: [t('Stored', '已存储'), bytes],
  Remaining: [t('Free', '剩余'), bytes],
  XceiverCount: [t('Transfers under way', '进行中的传输')],
  NumActiveNMs: [t('Live NodeManagers', '存活的 NodeManager')],
  AppsRunning: [t('Running', '运行中')],
  AppsPending: [t('Waiting', '等待中')],
  AllocatedMB: [t('Memory granted', '已分配内存'), megabytes],
  ContainersRunning: [t('Containers', '容器')],
  AllocatedGB: [t('Memory granted', '已分配内存'), gigabytes],
  AvailableGB: [t('Memory free', '可分配内存'), gigabytes],
  trackers: [t('Live TaskTrackers', '存活的 TaskTracker')],
  slots: [t('Slots', '槽位')],
  jobs_running: [t('Running', '运行中')],
  tasks_running: [t('Tasks running', '运行中的任务')],
});

export function DaemonPage(): JSX.Element {
  const { role, title, host } = ownDaemon;
  const now = useNow();
  return (
    <>
      <Heading
        title={t(`${title} on ${host}`, `${host} 上的 ${title}`)}
        note={purposes()[role]}
        tools={['/jmx', '/metrics'].map((path) => (
          <a class="button" href={path}>
            {path}
          </a>
        ))}
      />
      <Loaded watched={useTopic('daemon', null)}>
        {({ beans, log }) => {
          const values = Object.fromEntries(Object.values(beans).flatMap((bean) => Object.entries(bean)));
          return (
            <>
              {values.Problem && <Notice tone="warn">{values.Problem}</Notice>}
              <div class="stats">
                {Object.entries(figures(now)).map(
                  ([name, [label, format = number]]) =>
                    name in values && <Stat label={label} value={format(Number(values[name]))} />,
                )}
              </div>
              {log !== undefined && (
                <Card title={t('Log', '日志')}>
                  <LogText text={log} />
                </Card>
              )}
            </>
          );
        }}
      </Loaded>
    </>
  );
}
