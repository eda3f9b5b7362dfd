import type { JSX, TargetedMouseEvent } from 'preact';
import { useMemo } from 'preact/hooks';
import type { AttemptRecord } from '../../../mapreduce/history/job-record.ts';
import type { Job } from '../../views.ts';
import { useNow } from '../live.ts';
import { Icon } from '../parts/icon.tsx';
import { Card, Legend, share } from '../parts/layout.tsx';
import { ticksUpTo } from '../parts/ticks.ts';
import { byName, duration, t } from '../text.ts';
import { isRetry, taskName } from './attempt-names.ts';
import { lanesByHost } from './lanes.ts';

/** As fractions of the whole width. */
const LETTER_WIDTH = 0.009;
const GAP = 0.0015;
const LEAST_WIDTH = 0.0004;
const LEAST_ODD_WIDTH = 0.003;

const looks = (): Record<string, string> => ({
  map: t('Map beside its data', 'Map（数据在本地）'),
  remote: t('Other map', 'Map（非本地）'),
  reduce: 'Reduce',
  spare: t('Speculative', '推测执行'),
  idle: t('Killed', '已终止'),
  bad: t('Failed', '已失败'),
});

function lookOf({ state, kind, isLocal, isSpeculative }: AttemptRecord): string {
  if (state === 'FAILED') return 'bad';
  if (isSpeculative) return 'spare';
  if (state === 'KILLED') return 'idle';
  return kind === 'map' && !isLocal ? 'remote' : kind;
}

const labelOf = (attempt: AttemptRecord): string => `${taskName(attempt)}${isRetry(attempt) ? ' ↻' : ''}`;

interface Bar {
  readonly attempt: AttemptRecord;
  readonly left: number;
  readonly width: number;
}

interface Choice {
  readonly chosenId?: string;
  readonly onChoose: (attempt: AttemptRecord) => void;
}

/** One path for each colour, so that 10,000 attempts are still a few elements. */
function Lane({ bars, chosenId, onChoose }: Choice & { bars: readonly Bar[] }): JSX.Element {
  const outlines = new Map(Object.keys(looks()).map((look) => [look, '']));
  for (const { attempt, left, width } of bars) {
    const look = lookOf(attempt);
    // One failure among thousands of attempts must still be seen.
    const least = ['bad', 'spare', 'idle'].includes(look) ? LEAST_ODD_WIDTH : LEAST_WIDTH;
    const drawn = Math.max(least, width - Math.min(GAP, width / 4));
    outlines.set(
      look,
      `${outlines.get(look)}M${left.toFixed(4)} 0h${drawn.toFixed(4)}v1H${left.toFixed(4)}z`,
    );
  }
  const choose = ({ clientX, currentTarget }: TargetedMouseEvent<HTMLElement>): void => {
    const box = currentTarget.getBoundingClientRect();
    const at = (clientX - box.left) / box.width;
    const bar = bars.findLast(
      ({ left, width }) => left <= at && at <= left + Math.max(width, LEAST_ODD_WIDTH),
    );
    if (bar) onChoose(bar.attempt);
  };
  return (
    <div class="lane" onClick={choose}>
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        {[...outlines].map(([look, outline]) => outline && <path class={look} d={outline} />)}
      </svg>
      {bars
        .filter(
          ({ attempt, width }) => width >= LETTER_WIDTH * labelOf(attempt).length || attempt.id === chosenId,
        )
        .map(({ attempt, left, width }) => (
          <span
            class={`${lookOf(attempt)} ${attempt.id === chosenId ? 'chosen' : ''}`}
            style={{ left: share(left), width: share(width) }}
          >
            {labelOf(attempt)}
          </span>
        ))}
    </div>
  );
}

export function Timeline({ job: { application, attempts }, ...choice }: Choice & { job: Job }): JSX.Element {
  const hosts = useMemo(() => [...lanesByHost(attempts)].sort(([a], [b]) => byName(a, b)), [attempts]);
  const now = useNow();
  const start = application.submittedAt;
  const end = attempts.reduce(
    (last, { startedAt, finishedAt = startedAt }) => Math.max(last, finishedAt),
    application.finishedAt ?? now,
  );
  const span = Math.max(1, end - start);
  const barOf = (attempt: AttemptRecord): Bar => ({
    attempt,
    left: (attempt.startedAt - start) / span,
    width: ((attempt.finishedAt ?? end) - attempt.startedAt) / span,
  });
  const unit = span < 120_000 ? 1000 : span < 7_200_000 ? 60_000 : 3_600_000;
  return (
    <Card
      title={t('Timeline', '时间线')}
      note={t(
        'Each bar is one attempt at a task. ↻ marks a retry.',
        '每个色条是任务的一次尝试，↻ 表示重试。',
      )}
      tools={<Legend entries={Object.entries(looks())} />}
    >
      <div class="timeline">
        {hosts.map(([host, lanes]) => (
          <>
            <h3>
              <Icon name="server" /> {host}
            </h3>
            <div class="lanes">
              {lanes.map((lane) => (
                <Lane bars={lane.map(barOf)} {...choice} />
              ))}
            </div>
          </>
        ))}
        <div class="axis">
          {ticksUpTo(span / unit).map((tick) => (
            <span style={{ left: share((tick * unit) / span) }}>{tick > 0 ? duration(tick * unit) : 0}</span>
          ))}
        </div>
      </div>
    </Card>
  );
}
