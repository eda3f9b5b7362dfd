import type { Row } from '../row.ts';
import { LIBRARY_ROWS } from './libraries.ts';
import { MILLION_FILE_ROWS } from './million-files.ts';
import { TRANSFER_ROWS } from './transfers.ts';

export const HDFS_ROWS: Row[] = [...TRANSFER_ROWS, ...LIBRARY_ROWS, ...MILLION_FILE_ROWS];
