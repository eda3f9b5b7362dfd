import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { useNow } from '../live.ts';
import { ago, t } from '../text.ts';

const WINDOW_MS = 12_000;
const WIDTH = 240;

/** One spike for each heartbeat that the NameNode has heard while the page was open. */
export function Heartbeat({ heardAt }: { heardAt: number }): JSX.Element {
  const now = useNow(200);
  const beats = useRef<number[]>([]);
  const isNew = heardAt - (beats.current.at(-1) ?? 0) > 300;
  beats.current = [...beats.current, ...(isNew ? [heardAt] : [])].filter((at) => now - at < WINDOW_MS);
  const spikes = beats.current.map(
    (at) => `H${WIDTH * (1 - (now - at) / WINDOW_MS) - 10}l2-3 2 6 2-17 2 19 2-5`,
  );
  return (
    <div class="heartbeat" title={t('The last heartbeat', '最近一次心跳')}>
      <svg viewBox={`0 0 ${WIDTH} 24`} preserveAspectRatio="none" aria-hidden="true">
        <path d={`M-10 17${spikes.join('')}H${WIDTH}`} />
      </svg>
      <span>♥ {ago(now - heardAt)}</span>
    </div>
  );
}
