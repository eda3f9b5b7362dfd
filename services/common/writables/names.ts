import { unsupported } from '../errors.ts';
import { Bytes, Text } from './byte-strings.ts';
import { Bool, Byte, Double, Float, Int, Long, Null, Short, VInt, VLong } from './numbers.ts';
import type { Writable } from './writable.ts';

const NAMED = [Text, Bytes, Bool, Byte, Short, Int, Long, VInt, VLong, Float, Double, Null];

/** The counterpart of one of Hadoop's own classes. */
export function writableNamed(className: string): Writable<unknown> {
  const found = NAMED.find((type) => type.className === className);
  if (!found) throw unsupported(`No Writable is known by the name ${className}`);
  return found as Writable<unknown>;
}
