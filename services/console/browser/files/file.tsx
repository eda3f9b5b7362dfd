import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../common/errors.ts';
import type { PathPage } from '../../../hdfs/protocol/inspection-protocol.ts';
import type { Preview } from '../../views.ts';
import type { Watched } from '../live.ts';
import { Icon } from '../parts/icon.tsx';
import { Card, Loaded, Stat } from '../parts/layout.tsx';
import { request, withQuery } from '../requests.ts';
import { fileLink } from '../route.ts';
import { bytes, dateTime, number, t } from '../text.ts';
import { BlockMap } from './block-map.tsx';
import { askToDelete, askToRename } from './changes.ts';

export function FileTools({ path }: { path: string }): JSX.Element {
  const goTo = (to: string): void => location.replace(fileLink(to));
  return (
    <>
      <button onClick={() => askToRename(path, goTo)}>
        <Icon name="rename" /> {t('Rename', '重命名')}
      </button>
      <button onClick={() => askToDelete(path, () => goTo(path.replace(/[^/]*$/, '')))}>
        <Icon name="trash" /> {t('Delete', '删除')}
      </button>
      <a class="button solid accent" href={withQuery('/api/file', { path })} download>
        <Icon name="download" /> {t('Download', '下载')}
      </a>
    </>
  );
}

const hexLines = (hex: string): string => hex.replace(/../g, '$& ').replace(/.{96}/g, '$&\n');

function Contents({ path, version }: { path: string; version: number }): JSX.Element {
  const [preview, setPreview] = useState<Watched<Preview>>({});
  const read = (): void => {
    request<Preview>(withQuery('/api/preview', { path })).then(
      (view) => setPreview({ view }),
      (error: unknown) => setPreview({ problem: messageOf(error) }),
    );
  };
  useEffect(read, [path, version]);
  const { isBinary, isCut } = preview.view ?? {};
  return (
    <Card
      title={t('Contents', '内容')}
      note={
        isBinary
          ? t('Not text. These are its first bytes.', '不是文本，下面是开头的字节。')
          : isCut && t('Only the beginning.', '仅显示开头部分。')
      }
      tools={<button onClick={read}>{t('Read again', '重新读取')}</button>}
    >
      <Loaded watched={preview}>
        {({ text }) => (
          <pre class="text" tabIndex={0}>
            {isBinary ? hexLines(text) : text}
          </pre>
        )}
      </Loaded>
    </Card>
  );
}

export function File({ page, onMove }: { page: PathPage; onMove: (offset: number) => void }): JSX.Element {
  const { length, parts, blockSize, replication, modifiedAt, isOpen, owner } = page.entry;
  return (
    <>
      <div class="stats">
        <Stat label={t('Size', '大小')} value={bytes(length)}>
          {t(`${number(length)} bytes`, `${number(length)} 字节`)}
        </Stat>
        <Stat label={t('Blocks', '块')} value={number(parts)}>
          {t(`of up to ${bytes(blockSize)}`, `每块最多 ${bytes(blockSize)}`)}
        </Stat>
        <Stat label={t('Replication', '副本数')} value={`× ${replication}`}>
          {t(`${bytes(length * replication)} on disk`, `共占磁盘 ${bytes(length * replication)}`)}
        </Stat>
        <Stat
          label={t('State', '状态')}
          value={isOpen ? t('Being written', '正在写入') : t('Closed', '已关闭')}
          tone={isOpen ? 'map' : undefined}
        >
          {owner} · {dateTime(modifiedAt)}
        </Stat>
      </div>
      {parts > 0 && <BlockMap page={page} onMove={onMove} />}
      <Contents path={page.path} version={modifiedAt} />
    </>
  );
}
