/** All that can be asked of a cluster. The command, the API and HTTP are three ways to write these. */
import { z } from 'zod';

const HOUR_MS = 3_600_000;

const name = z.string().min(1);
const nodes = z.array(name).min(1);
const timeoutMs = z
  .number()
  .positive()
  .max(24 * HOUR_MS)
  .optional();

export const daemonRequest = z.strictObject({
  action: z.enum(['kill', 'pause', 'resume', 'restart']),
  target: name,
});

export const replicaRequest = z.strictObject({
  action: z.enum(['corrupt-replica', 'delete-replica']),
  /** A file, or a block's name. */
  path: name,
  block: z.int().min(0).optional(),
  node: name.optional(),
});

const waitRequest = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal('wait-replicated'), path: name.optional(), timeoutMs }),
  z.strictObject({ action: z.enum(['wait-dead', 'wait-live']), node: name, timeoutMs }),
  z.strictObject({
    action: z.literal('wait-mapped'),
    job: name.optional(),
    percent: z.number().min(0).max(100).optional(),
    timeoutMs,
  }),
  z.strictObject({ action: z.literal('wait-ready'), timeoutMs }),
]);

export const anyRequest = z.discriminatedUnion('action', [
  daemonRequest,
  replicaRequest,
  waitRequest,
  z.strictObject({
    action: z.literal('partition'),
    nodes,
    others: nodes.optional(),
    oneWay: z.boolean().optional(),
  }),
  z.strictObject({ action: z.literal('slow'), node: name, delayMs: z.int().min(0).max(HOUR_MS) }),
  z.strictObject({ action: z.literal('fill-disk'), target: name }),
  z.strictObject({ action: z.literal('fail-pipeline'), node: name, afterBytes: z.int().min(0) }),
  z.strictObject({ action: z.literal('kill-task'), id: name.optional() }),
  z.strictObject({ action: z.enum(['heal', 'token']) }),
]);

export type ChaosRequest = z.infer<typeof anyRequest>;
export type ReplicaRequest = z.infer<typeof replicaRequest>;
export type WaitRequest = z.infer<typeof waitRequest>;
