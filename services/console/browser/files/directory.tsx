import type { JSX, TargetedEvent } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Entry, PathPage } from '../../../hdfs/protocol/inspection-protocol.ts';
import { Icon, IconButton } from '../parts/icon.tsx';
import { Badge, Card, Empty, hueOf } from '../parts/layout.tsx';
import { Search } from '../parts/search.tsx';
import { Select } from '../parts/select.tsx';
import { Pager, Table, type Column } from '../parts/table.tsx';
import { fileLink } from '../route.ts';
import { bytes, count, dateTime, number, t } from '../text.ts';
import { askToDelete, askToMakeDirectory, askToRename, upload, within } from './changes.ts';

const BLOCK_SIZES = [1, 4, 16, 64].map((megabytes) => megabytes * 2 ** 20);
const BLOCKS_DRAWN = 8;

export function DirectoryTools({ path }: { path: string }): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const [blockSize, setBlockSize] = useState('');
  const send = ({ currentTarget: input }: TargetedEvent<HTMLInputElement>): void => {
    void upload(path, [...(input.files ?? [])], blockSize);
    input.value = '';
  };
  return (
    <>
      <button onClick={() => askToMakeDirectory(path)}>
        <Icon name="folder" /> {t('New directory', '新建目录')}
      </button>
      <Select
        label={t('Block size', '块大小')}
        value={blockSize}
        options={[
          ['', t('Default', '默认')],
          ...BLOCK_SIZES.map((size) => [String(size), bytes(size)] as const),
        ]}
        onChange={setBlockSize}
      />
      <button class="solid accent" onClick={() => picker.current?.click()}>
        <Icon name="upload" /> {t('Upload', '上传')}
      </button>
      <input type="file" multiple hidden ref={picker} onChange={send} />
    </>
  );
}

function Parts({ entry: { isDirectory, parts } }: { entry: Entry }): JSX.Element {
  if (isDirectory) return <>{t(count(parts, 'item'), `${number(parts)} 项`)}</>;
  return (
    <span class="parts">
      {t(count(parts, 'block'), `${number(parts)} 个块`)}
      {Array.from({ length: Math.min(parts, BLOCKS_DRAWN) }, (_, index) => (
        <i class={hueOf(index)} />
      ))}
    </span>
  );
}

const columnsFor = (directory: string): Column<Entry>[] => [
  {
    title: t('Name', '名称'),
    look: 'wide',
    cell: ({ name, isDirectory, isOpen }) => (
      <>
        <a class={`name ${isDirectory ? 'directory' : ''}`} href={fileLink(within(directory, name))}>
          <Icon name={isDirectory ? 'folder' : 'file'} />
          <span>{name}</span>
        </a>{' '}
        {isOpen && <Badge tone="map">{t('Being written', '正在写入')}</Badge>}
      </>
    ),
  },
  { title: t('Size', '大小'), look: 'figure', cell: ({ length }) => bytes(length) },
  { title: t('Holds', '包含'), look: 'dim', cell: (entry) => <Parts entry={entry} /> },
  {
    title: t('Replicas', '副本数'),
    look: 'figure',
    cell: (entry) => !entry.isDirectory && entry.replication,
  },
  { title: t('Owner', '所有者'), look: 'dim', cell: ({ owner }) => owner },
  { title: t('Mode', '权限'), look: 'dim', cell: ({ mode }) => mode.toString(8).padStart(3, '0') },
  { title: t('Modified', '修改时间'), look: 'dim', cell: ({ modifiedAt }) => dateTime(modifiedAt) },
  {
    title: '',
    look: 'row-tools',
    cell: ({ name }) => (
      <>
        <IconButton
          icon="rename"
          label={t(`Rename ${name}`, `重命名 ${name}`)}
          onClick={() => askToRename(within(directory, name))}
        />
        <IconButton
          icon="trash"
          label={t(`Delete ${name}`, `删除 ${name}`)}
          onClick={() => askToDelete(within(directory, name))}
        />
      </>
    ),
  },
];

interface DirectoryProps {
  readonly page: PathPage;
  readonly prefix: string;
  readonly onFilter: (prefix: string) => void;
  readonly onMove: (offset: number) => void;
}

export function Directory({ page, prefix, onFilter, onMove }: DirectoryProps): JSX.Element {
  const { parts, length } = page.entry;
  return (
    <Card
      title={t(count(parts, 'item'), `${number(parts)} 项`)}
      note={t(`${bytes(length)} in all`, `共 ${bytes(length)}`)}
      tools={
        <>
          <Search hint={t('Name starts with…', '名称开头…')} value={prefix} onChange={onFilter} />
          <Pager {...page} onMove={onMove} />
        </>
      }
    >
      {page.total > 0 ? (
        <Table columns={columnsFor(page.path)} rows={page.children} keyOf={({ name }) => name} />
      ) : (
        <Empty>
          {parts > 0
            ? t('No name starts like that.', '没有以此开头的名称。')
            : t('This directory is empty.', '这个目录是空的。')}
        </Empty>
      )}
    </Card>
  );
}
