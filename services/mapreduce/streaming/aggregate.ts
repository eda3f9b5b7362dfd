// `-reducer aggregate`: a key is "Function:name", and the function folds that key's values.
import { illegalArgument, messageOf } from '../../common/errors.ts';
import { DataInput } from '../../common/writables/index.ts';
import type { Values } from '../api/job.ts';
import { AGGREGATORS, type Aggregator } from './aggregators.ts';
import type { LinesContext } from './stages.ts';

const BY_LOWER_CASE_NAME: ReadonlyMap<string, Aggregator> = new Map(
  Object.entries(AGGREGATORS).map(([name, aggregator]) => [name.toLowerCase(), aggregator]),
);

// One character for each byte, so that text in any encoding comes through unchanged.
const textOf = ({ bytes, position, end }: DataInput): string => bytes.toString('latin1', position, end);
const sliceOf = (text: string): DataInput => new DataInput(Buffer.from(text, 'latin1'));

function* textsOf(values: Values<DataInput>): Iterable<string> {
  for (const value of values) yield textOf(value);
}

function withAggregator(key: string, use: (aggregator: Aggregator, name: string) => void): void {
  const colon = key.indexOf(':');
  const aggregator = BY_LOWER_CASE_NAME.get(key.slice(0, Math.max(colon, 0)).toLowerCase());
  try {
    if (!aggregator)
      throw new Error(`it must start with one of ${Object.keys(AGGREGATORS).join(', ')} and a colon`);
    use(aggregator, key.slice(colon + 1));
  } catch (cause) {
    const problem = Buffer.from(`"${key}": ${messageOf(cause)}`, 'latin1').toString();
    throw illegalArgument(`Cannot aggregate the key ${problem}`, { cause });
  }
}

export function aggregateCombiner(key: DataInput, values: Values<DataInput>, context: LinesContext): void {
  const keyText = textOf(key);
  withAggregator(keyText, (aggregator) => {
    for (const value of aggregator.partial(textsOf(values))) context.write(sliceOf(keyText), sliceOf(value));
  });
}

export function aggregateReducer(key: DataInput, values: Values<DataInput>, context: LinesContext): void {
  withAggregator(textOf(key), (aggregator, name) =>
    context.write(sliceOf(name), sliceOf(aggregator.report(textsOf(values)))),
  );
}
