import type { AttemptRecord } from '../../../mapreduce/history/job-record.ts';

/** `m_000003_0` of `attempt_1700000000000_0001_m_000003_0`. */
export const shortId = ({ id }: AttemptRecord): string => id.split('_').slice(-3).join('_');

/** As in `m3`. */
export const taskName = ({ id, kind }: AttemptRecord): string => `${kind[0]}${Number(id.split('_').at(-2))}`;

export const isRetry = ({ id, isSpeculative }: AttemptRecord): boolean =>
  !isSpeculative && !id.endsWith('_0');
