/** The dialogs and requests that change HDFS. */
import { messageOf } from '../../../common/errors.ts';
import { ask, tell } from '../parts/dialog.tsx';
import { post, request, withQuery } from '../requests.ts';
import { t } from '../text.ts';

export const within = (directory: string, name: string): string => `${directory.replace(/\/$/, '')}/${name}`;

export function askToMakeDirectory(parent: string): void {
  ask({
    title: t('New directory', '新建目录'),
    field: { label: t('Name', '名称') },
    action: t('Create', '创建'),
    run: (name) => post('/api/mkdir', { path: within(parent, name) }),
  });
}

export function askToRename(path: string, then?: (to: string) => void): void {
  ask({
    title: t('Rename or move', '重命名或移动'),
    field: { label: t('New path', '新路径'), initial: path },
    action: t('Rename', '重命名'),
    run: (to) => post('/api/rename', { path, to }).then(() => then?.(to)),
  });
}

export function askToDelete(path: string, then?: () => void): void {
  ask({
    title: t(`Delete ${path}?`, `删除 ${path}？`),
    note: t(
      'It goes to the trash, with all that it holds. If it is there already, or the trash is off, it is gone for good.',
      '它及其内容将移入回收站。如果它已在回收站中，或回收站未启用，则永久删除。',
    ),
    action: t('Delete', '删除'),
    isDangerous: true,
    async run() {
      const { trashed } = await post<{ trashed?: string }>('/api/delete', { path });
      tell(trashed ? t(`Moved to ${trashed}`, `已移到 ${trashed}`) : t(`Deleted ${path}`, `已删除 ${path}`));
      then?.();
    },
  });
}

/** One after another. No file is overwritten. */
export async function upload(directory: string, files: readonly File[], blockSize: string): Promise<void> {
  for (const file of files) {
    const query = { path: within(directory, file.name), ...(blockSize && { blockSize }) };
    await request(withQuery('/api/file', query), { method: 'PUT', body: file }).then(
      () => tell(t(`Uploaded ${file.name}`, `已上传 ${file.name}`)),
      (error: unknown) => tell(`${file.name}: ${messageOf(error)}`, 'bad'),
    );
  }
}
