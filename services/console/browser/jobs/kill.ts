import type { Application } from '../../views.ts';
import { ask } from '../parts/dialog.tsx';
import { post } from '../requests.ts';
import { t } from '../text.ts';

export function askToKill({ id, name }: Application): void {
  ask({
    title: t(`Kill ${name}?`, `终止 ${name}？`),
    note: t(`${id} stops at once, and its work is lost.`, `${id} 将立即停止，已完成的工作会丢失。`),
    action: t('Kill', '终止'),
    isDangerous: true,
    run: () => post('/api/kill', { id }),
  });
}
