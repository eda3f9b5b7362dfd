import { expect, test } from 'vitest';
import { textInput } from '../formats/index.ts';
import { defineJob, sum, testJob, Text } from './index.ts';

const base = {
  mapOutput: { key: Text, value: Text },
  map: (_offset, line, context) => context.write('key', line),
};

test.each([
  [{ reducer: sum }, 'A job has no field "reducer". Did you mean "reduce'],
  [{ numReduceTasks: 2 }, 'Its fields are name, conf, reducers'],
  [{ map: { each: base.map, cleanUp() {} } }, `A job's map has no field "cleanUp". Did you mean "cleanup"?`],
  [{ inputFormat: textInput }, 'add () after its name'],
  [{ reduce: sum }, 'sum adds numbers'],
])('a slip that no type check has seen is refused: %o', async (slip, reason) => {
  await expect(async () => testJob(defineJob({ ...base, ...slip } as never), '1\n2\n')).rejects.toThrow(
    reason,
  );
});
