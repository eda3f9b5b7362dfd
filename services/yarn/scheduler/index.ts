export { schedulerPolicy } from '../settings.ts';
export * from './resource.ts';
export * from './scheduler.ts';
export type { Ask, Grant, NodeSpec, QueuePolicy } from './model.ts';
