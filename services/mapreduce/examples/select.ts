// Selection, SQL's WHERE: keeps the rows that meet a condition such as 2>30 or 1=Ann. It needs no reducer.
import { Null, Text, defineJob, type Main } from 'tusker';
import { badInput } from './support/parameters.ts';
import { decimal, fieldAt, fields, records } from './support/records.ts';

function parseCondition(condition: string): (row: string[]) => boolean {
  const [, column, operator, wanted] = /^([1-9]\d*)\s*(!=|[<>]=?|==?)\s*(.+)$/.exec(condition) ?? [];
  if (!column)
    throw badInput(`Bad condition "${condition}": write a column, one of = != < <= > >=, and a value`);
  const fieldOf = (row: string[]): string => fieldAt(row, Number(column));
  if (operator === '!=') return (row) => fieldOf(row) !== wanted;
  if (operator.startsWith('=')) return (row) => fieldOf(row) === wanted;
  const bound = decimal(wanted);
  return (row) => {
    const value = decimal(fieldOf(row));
    return operator.includes(value < bound ? '<' : value > bound ? '>' : '=');
  };
}

export const select = defineJob((conf) => {
  const meetsCondition = parseCondition(conf.get('select.condition') ?? '');
  return defineJob({
    name: 'select',
    reducers: 0,
    inputFormat: records((line) => ({ line, isWanted: meetsCondition(fields(line)) })),
    mapOutput: { key: Text, value: Null },
    map(_offset, { line, isWanted }, context) {
      if (isWanted) context.write(line, null);
    },
  });
});

export const main: Main = async (driver) => {
  const [input, output, condition] = driver.args;
  await driver.run(select, { input, output, conf: { 'select.condition': condition } });
};
