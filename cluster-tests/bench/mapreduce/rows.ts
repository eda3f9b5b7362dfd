import type { Row } from '../row.ts';
export const JOB_ROWS: Row[] = [];
export const UNUSUAL_ROWS: Row[] = [];
