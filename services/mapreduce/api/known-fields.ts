import { illegalArgument } from '../../common/errors.ts';
import { didYouMean } from '../../common/suggest.ts';

/** A job file is bundled without a type check, and a misspelt `reduce` would run as a job with none. */
export function checkFields(given: object, known: readonly string[], owner: string): void {
  const unknown = Object.keys(given).find((field) => !known.includes(field));
  if (unknown === undefined) return;
  const hint = didYouMean(unknown, known) ?? `Its fields are ${known.join(', ')}.`;
  throw illegalArgument(`${owner} has no field "${unknown}". ${hint}`);
}
