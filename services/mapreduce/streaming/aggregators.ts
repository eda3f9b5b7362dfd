import { illegalArgument } from '../../common/errors.ts';
import { DataInput, DataOutput, Double, serialize } from '../../common/writables/index.ts';

/** Folds one key's values. A combiner's `partial` values can be folded again. */
export interface Aggregator {
  partial(values: Iterable<string>): Iterable<string>;
  report(values: Iterable<string>): string;
}

function parseWhole(text: string): bigint {
  if (/^[-+]?\d+$/.test(text)) return BigInt(text);
  throw illegalArgument(`"${text}" is not a whole number`);
}

function parseDouble(text: string): number {
  if (/^[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|Infinity|NaN)$/.test(text.trim())) return Number(text);
  throw illegalArgument(`"${text}" is not a number`);
}

function asJavaPrints(value: number): string {
  const printed = new DataOutput();
  Double.writeText(new DataInput(serialize(Double, value)), printed);
  return printed.written().toString();
}

function folding<T>(
  parse: (text: string) => T,
  fold: (a: T, b: T) => T,
  print: (result: T) => string,
): Aggregator {
  function report(values: Iterable<string>): string {
    let result: T | undefined;
    for (const value of values) result = result === undefined ? parse(value) : fold(result, parse(value));
    return print(result as T);
  }
  return { report, partial: (values) => [report(values)] };
}

const greater = <T>(a: T, b: T): T => (b > a ? b : a);
const lesser = <T>(a: T, b: T): T => (b < a ? b : a);

/** A value may end in a tab and a count. */
function histogramOf(values: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) {
    const tab = value.lastIndexOf('\t');
    const item = tab < 0 ? value : value.slice(0, tab);
    counts.set(item, (counts.get(item) ?? 0) + (tab < 0 ? 1 : Number(parseWhole(value.slice(tab + 1)))));
  }
  return counts;
}

/** How many distinct values there are; then the least, median and greatest count, their mean and deviation. */
function describeCounts(unsorted: Iterable<number>): string {
  const counts = [...unsorted].sort((a, b) => a - b);
  const size = counts.length;
  const mean = counts.reduce((total, count) => total + count, 0) / size;
  const deviation = Math.sqrt(counts.reduce((total, count) => total + (count - mean) ** 2, 0) / size);
  return [size, counts[0], counts[size >> 1], counts[size - 1], ...[mean, deviation].map(asJavaPrints)].join(
    '\t',
  );
}

export const AGGREGATORS: Readonly<Record<string, Aggregator>> = {
  LongValueSum: folding(parseWhole, (a, b) => a + b, String),
  LongValueMax: folding(parseWhole, greater, String),
  LongValueMin: folding(parseWhole, lesser, String),
  DoubleValueSum: folding(parseDouble, (a, b) => a + b, asJavaPrints),
  StringValueMax: folding(String, greater, String),
  StringValueMin: folding(String, lesser, String),
  UniqValueCount: {
    partial: (values) => new Set(values),
    report: (values) => String(new Set(values).size),
  },
  ValueHistogram: {
    partial: (values) => [...histogramOf(values)].map(([item, count]) => `${item}\t${count}`),
    report: (values) => describeCounts(histogramOf(values).values()),
  },
};
