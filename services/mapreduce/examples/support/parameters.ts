import { HadoopError } from 'tusker';

/** An error in the input or the arguments. No retry can mend it, so the job fails at once. */
export function badInput(message: string): Error {
  return new HadoopError('org.apache.hadoop.HadoopIllegalArgumentException', message);
}

/** Parses an argument or a setting, which the user knows as `name`. */
export function wholeNumber(name: string, text: string, least = 1): number {
  const value = Number(text);
  if (/^\d+$/.test(text) && Number.isSafeInteger(value) && value >= least) return value;
  throw badInput(`${name} must be a whole number of at least ${least}, not "${text}"`);
}
