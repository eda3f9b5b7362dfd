import type { Row } from '../row.ts';

export const HDFS_ROWS: Row[] = [];
