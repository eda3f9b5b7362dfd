import type { OutputFormat } from '../api/output-format.ts';

/** Discards the records, for a job whose result is its counters. It needs no output directory. */
export function nullOutput(): OutputFormat {
  return { writesFiles: false, open: () => ({ write() {}, close() {} }) };
}
