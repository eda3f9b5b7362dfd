import type { z } from 'zod';
import { illegalArgument } from './errors.ts';

/** Checks what came from outside, and names each field that is wrong. */
export function parseRequest<T>(schema: z.ZodType<T>, request: unknown): T {
  const { data, error } = schema.safeParse(request);
  if (!error) return data;
  throw illegalArgument(error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; '));
}
