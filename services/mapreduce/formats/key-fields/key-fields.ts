import type { DataInput } from '../../../common/writables/index.ts';
import type { KeySpec } from './key-spec.ts';

/** Where `separator` next starts within `bytes[start, end)`, or -1. */
export function findSeparator(bytes: Buffer, start: number, end: number, separator: Buffer): number {
  const first = separator[0];
  for (let at = start, last = end - separator.length; at <= last; at++) {
    if (bytes[at] !== first) continue;
    let matched = 1;
    while (matched < separator.length && bytes[at + matched] === separator[matched]) matched++;
    if (matched === separator.length) return at;
  }
  return -1;
}

/** Where the field with this number, from 1, starts; -1 if there are fewer. */
export function findField(
  bytes: Buffer,
  start: number,
  end: number,
  separator: Buffer,
  field: number,
): number {
  for (; field > 1; field--) {
    const at = findSeparator(bytes, start, end, separator);
    if (at < 0) return -1;
    start = at + separator.length;
  }
  return start;
}

/** Points `part` at what `spec` selects from `key`. False if the key ends before that. */
export function selectPart(key: DataInput, spec: KeySpec, separator: Buffer, part: DataInput): boolean {
  const { bytes, position, end } = key;
  const firstField = findField(bytes, position, end, separator, spec.startField);
  const start = firstField + spec.startCharacter - 1;
  if (firstField < 0 || start >= end) return false;

  const lastField = spec.endField === 0 ? -1 : findField(bytes, position, end, separator, spec.endField);
  let stop = -1;
  if (lastField >= 0) {
    stop =
      spec.endCharacter > 0 ? lastField + spec.endCharacter : findSeparator(bytes, lastField, end, separator);
  }
  part.point(key, start, stop < 0 || stop > end ? end : Math.max(start, stop));
  return true;
}
