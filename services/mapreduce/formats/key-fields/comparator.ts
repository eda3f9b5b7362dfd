import { DataInput, type DataOutput, type SortKeyOrder } from '../../../common/writables/index.ts';
import { selectPart } from './key-fields.ts';
import { parseKeySpecs } from './key-spec.ts';

const [MINUS, POINT, ZERO, NINE] = Buffer.from('-.09');

/** The first byte of a field's sort key. */
const RANK = { missing: 0, negative: 1, zero: 2, positive: 3, text: 4 };

function invertFrom(start: number, { bytes, length }: DataOutput): void {
  for (let at = start; at < length; at++) bytes[at] = ~bytes[at];
}

/** Two zeros end the field, so a zero inside it is followed by something greater. */
function writeText({ bytes, position, end }: DataInput, out: DataOutput): void {
  out.writeByte(RANK.text);
  for (let at = position; at < end; at++) {
    out.writeByte(bytes[at]);
    if (bytes[at] === 0) out.writeByte(1);
  }
  out.writeByte(0);
  out.writeByte(0);
}

function skipDigits(bytes: Buffer, at: number, end: number): number {
  while (at < end && bytes[at] >= ZERO && bytes[at] <= NINE) at++;
  return at;
}

/** The count of whole digits, then all significant digits: exact for numbers of any length. */
function writeNumber(field: DataInput, out: DataOutput): void {
  const { bytes, end } = field;
  const negative = field.remaining > 0 && bytes[field.position] === MINUS;
  let wholeStart = field.position + (negative ? 1 : 0);
  while (wholeStart < end && bytes[wholeStart] === ZERO) wholeStart++;
  const wholeEnd = skipDigits(bytes, wholeStart, end);
  const fractionStart = wholeEnd < end && bytes[wholeEnd] === POINT ? wholeEnd + 1 : wholeEnd;
  let fractionEnd = skipDigits(bytes, fractionStart, end);
  while (fractionEnd > fractionStart && bytes[fractionEnd - 1] === ZERO) fractionEnd--;
  if (wholeEnd === wholeStart && fractionEnd === fractionStart) return out.writeByte(RANK.zero);

  out.writeByte(negative ? RANK.negative : RANK.positive);
  const magnitudeStart = out.length;
  const wholeDigits = wholeEnd - wholeStart;
  out.writeByte(Math.min(wholeDigits, 0xff));
  if (wholeDigits >= 0xff) out.writeInt(wholeDigits);
  out.writeRange(field, wholeStart, wholeEnd);
  out.writeRange(field, fractionStart, fractionEnd);
  out.writeByte(0);
  if (negative) invertFrom(magnitudeStart, out);
}

/** Hadoop's KeyFieldBasedComparator: orders Text keys by options of Unix sort, such as `-k2,2nr -k1,1`. */
export function keyFieldComparator(options: string, separator = '\t'): SortKeyOrder {
  const specs = parseKeySpecs(options.trim() || '-k1');
  const separatorBytes = Buffer.from(separator);
  const text = new DataInput();
  const part = new DataInput();
  return {
    writeSortKey(key, out) {
      const start = key.skip(key.readVInt());
      text.point(key, start, key.position);
      for (const spec of specs) {
        const partStart = out.length;
        if (!selectPart(text, spec, separatorBytes, part)) out.writeByte(RANK.missing);
        else if (spec.numeric) writeNumber(part, out);
        else writeText(part, out);
        if (spec.reverse) invertFrom(partStart, out);
      }
    },
  };
}
