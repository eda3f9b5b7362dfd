// Projection, SQL's SELECT list: keeps some columns of each row, such as 3,1. It needs no reducer.
import { Null, Text, defineJob, type Main } from 'tusker';
import { wholeNumber } from './support/parameters.ts';
import { fieldAt, fields, records } from './support/records.ts';

export const project = defineJob((conf) => {
  const wanted = (conf.get('project.columns') ?? '')
    .split(',')
    .map((column) => wholeNumber('A column', column));
  const keepWanted = (row: string[]): string[] => wanted.map((column) => fieldAt(row, column));
  return defineJob({
    name: 'project',
    reducers: 0,
    inputFormat: records((line) => keepWanted(fields(line))),
    mapOutput: { key: Text, value: Null },
    map: (_offset, row, context) => context.write(row.join('\t'), null),
  });
});

export const main: Main = async (driver) => {
  const [input, output, columns] = driver.args;
  await driver.run(project, { input, output, conf: { 'project.columns': columns } });
};
