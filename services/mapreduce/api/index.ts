export * from '../../common/writables/index.ts';
export type * from './context.ts';
export type { Counter, CounterValues } from './counters.ts';
export * from './helpers.ts';
export type * from './input-format.ts';
export * from './job.ts';
export type * from './keys.ts';
export type * from './output-format.ts';
