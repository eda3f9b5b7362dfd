import { types } from 'node:util';
import { illegalArgument } from '../../common/errors.ts';
import { checkFields } from './known-fields.ts';
import type { Stage, Step } from './job.ts';

const STAGE_FIELDS = ['setup', 'each', 'cleanup'] satisfies (keyof Stage<never, never, never, never>)[];

/** A step in its long form. `role` names it in an error. */
export function stageOf<Key, Value, Out, State>(
  step: Step<Key, Value, Out, State>,
  role: string,
): Stage<Key, Value, Out, State> {
  const stage = typeof step === 'function' ? { each: step } : step;
  if (typeof stage.each !== 'function') {
    throw illegalArgument(`A job's ${role} must be a function, or an object with an "each" function`);
  }
  checkFields(stage, STAGE_FIELDS, `A job's ${role}`);
  if (types.isAsyncFunction(stage.each) || types.isGeneratorFunction(stage.each)) {
    throw illegalArgument(
      `A job's ${role} must be a plain function that calls context.write. Await in its setup or cleanup instead`,
    );
  }
  return stage;
}

/** Nothing waits for such a promise, so what it went on to write would be lost. */
export function synchronous<T>(result: T, caller: string): T {
  if (result !== undefined && result instanceof Promise) {
    throw illegalArgument(
      `${caller} must not return a promise. Await in a map's or a reduce's setup or cleanup`,
    );
  }
  return result;
}
