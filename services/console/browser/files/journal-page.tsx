import type { JSX } from 'preact';
import type { Journal, LoggedEdit } from '../../../hdfs/protocol/inspection-protocol.ts';
import { useTopic } from '../live.ts';
import { Badge, Card, Heading, Loaded, type Tone } from '../parts/layout.tsx';
import { PagedTable, type Column } from '../parts/table.tsx';
import { bytes, number, t } from '../text.ts';

/** The fields that tell a reader something. `hdfs oev` prints them all. */
const SHOWN_FIELDS = ['destination', 'blockId', 'genStamp', 'numBytes', 'newLength', 'replication', 'owner'];

const meanings = (): Readonly<Record<string, readonly [Tone, string]>> => ({
  OP_MKDIR: ['good', t('makes a directory', '创建目录')],
  OP_ADD: ['good', t('opens a new file', '打开新文件')],
  OP_APPEND: ['good', t('reopens a file', '重新打开文件')],
  OP_ADD_BLOCK: ['map', t('adds a block', '分配一个块')],
  OP_UPDATE_BLOCKS: ['map', t('updates the last block', '更新最后一个块')],
  OP_CLOSE: ['accent', t('closes a file', '关闭文件')],
  OP_RENAME: ['reduce', t('renames', '重命名')],
  OP_DELETE: ['bad', t('deletes', '删除')],
  OP_TIMES: ['idle', t('sets the times', '更新时间')],
  OP_SET_REPLICATION: ['spare', t('sets the replication', '设置副本数')],
  OP_START_LOG_SEGMENT: ['idle', t('starts a new edits file', '开始新的 edits 文件')],
});

const columnsFor = ({ imageTxid }: Journal): Column<LoggedEdit>[] => [
  {
    title: t('Txid', '事务号'),
    look: 'figure',
    cell: ({ txid }) => <span class={txid > imageTxid ? undefined : 'dim'}>{number(txid)}</span>,
  },
  {
    title: t('Operation', '操作'),
    cell: ({ op }) => (
      <>
        <Badge tone={meanings()[op]?.[0] ?? 'idle'}>{op}</Badge>
        <small class="fields">{meanings()[op]?.[1]}</small>
      </>
    ),
  },
  {
    title: t('Path', '路径'),
    look: 'wide',
    cell: ({ fields }) => (
      <>
        <code>{fields.path as string | undefined}</code>
        <small class="fields">
          {SHOWN_FIELDS.filter((name) => name in fields)
            .map((name) => `${name}=${String(fields[name])}`)
            .join('  ')}
        </small>
      </>
    ),
  },
];

const toneOfFile = (name: string): Tone =>
  name.startsWith('edits_inprogress')
    ? 'reduce'
    : /^fsimage_\d+$/.test(name)
      ? 'accent'
      : name.startsWith('edits')
        ? 'map'
        : 'idle';

export function JournalPage(): JSX.Element {
  return (
    <>
      <Heading
        title={t('Edit log', '编辑日志')}
        note={t(
          'The NameNode writes down each change before it answers. A checkpoint folds the edits into a new image.',
          'NameNode 先把每次修改写入日志，再作出答复。检查点把这些编辑合并进新的镜像。',
        )}
      />
      <Loaded watched={useTopic('journal', null)}>
        {(journal) => (
          <div class="with-aside journal">
            <Card
              title={t('Latest edits', '最新的编辑')}
              note={t(
                `The image covers transactions up to ${number(journal.imageTxid)}.`,
                `镜像包含到事务 ${number(journal.imageTxid)} 为止。`,
              )}
            >
              <PagedTable columns={columnsFor(journal)} rows={journal.edits} keyOf={({ txid }) => txid} />
            </Card>
            <Card title={t('On disk', '磁盘上的文件')} note={journal.directory}>
              <ul class="stored-files">
                {journal.files.map(({ name, size }) => (
                  <li key={name} class={toneOfFile(name)} title={name}>
                    <code>{name.replace(/0{8,}(?=\d{4})/g, '…')}</code> <span>{bytes(size)}</span>
                  </li>
                ))}
              </ul>
            </Card>
          </div>
        )}
      </Loaded>
    </>
  );
}
