import { expect, test } from 'vitest';
import { textInput } from '../formats/index.ts';
import { defineJob, reduceSideJoin, sum, testJob, Text } from './index.ts';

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
  [{ reduce: (key, values, context) => context.write(key, `${values.length}`) }, 'have no length'],
  [{ reduce: (key, values, context) => context.write(key, `${values.size}`) }, 'have no size'],
  [{ map: () => Promise.resolve() }, 'A map must not return a promise'],
  [{ combine: () => Promise.resolve() }, 'A combiner must not return a promise'],
  [{ reduce: () => Promise.resolve() }, 'A reduce must not return a promise'],
])('a slip that no type check has seen is refused: %o', async (slip, reason) => {
  await expect(async () => testJob(defineJob({ ...base, ...slip } as never), '1\n2\n')).rejects.toThrow(
    reason,
  );
});

test("a join refuses a second walk over its right side, which would drop the key's other pairs", async () => {
  const side = { value: Text, map: base.map };
  const job = reduceSideJoin({
    ...{ key: Text, left: side, right: side, output: base.mapOutput },
    join(_key, lefts, rights, context) {
      for (const left of lefts) for (const right of rights) context.write(left, right);
    },
  });
  await expect(testJob(job, { left: 'a\nb\n', right: '1\n' })).rejects.toThrow('walked only once');
});
