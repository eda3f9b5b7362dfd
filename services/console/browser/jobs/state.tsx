import type { JSX } from 'preact';
import type { JobState } from '../../../mapreduce/history/job-record.ts';
import { Badge, type Tone } from '../parts/layout.tsx';
import { t } from '../text.ts';

export function stateOfJob(state: JobState): readonly [Tone, string] {
  return {
    PREP: ['warn', t('Waiting', '等待中')] as const,
    RUNNING: ['map', t('Running', '运行中')] as const,
    SUCCEEDED: ['good', t('Succeeded', '已成功')] as const,
    FAILED: ['bad', t('Failed', '已失败')] as const,
    KILLED: ['idle', t('Killed', '已终止')] as const,
  }[state];
}

/** Of a job, or of an attempt. */
export function StateBadge({ state }: { state: JobState }): JSX.Element {
  const [tone, name] = stateOfJob(state);
  return <Badge tone={tone}>{name}</Badge>;
}
