/** The labs on a cluster of processes. The Compose suite solves all of them. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { succeed, useCluster } from '../support/cluster.ts';
import { shippedLabs, solveLab } from '../support/labs.ts';
import { scratchDirectory } from './support/programs.ts';

/** These differ between processes and containers. */
const ABOUT_DAEMONS = ['first-cluster', 'checkpoints', 'kill-datanode'];

const work = scratchDirectory();
const cluster = useCluster();
const shell = (script) => cluster.run(['bash', '-ec', script], { cwd: work });

test.each(shippedLabs().filter(({ name }) => ABOUT_DAEMONS.includes(name)))(
  '$name fails until it is solved',
  ({ name, path }) => solveLab(name, shell, join(path, 'solution')),
);

test("a teacher's folder is a lab, in either language", async () => {
  mkdirSync(join(work, 'course/9-hello'), { recursive: true });
  const lab = `export default {
    title: { en: 'Hello' },
    checks: [{ id: 'hi', title: { en: 'Say hi', zh: '打招呼' }, hint: { en: 'Use -put' }, verify: async (bench) => (await bench.read('hi')) === 'hi' }],
  };`;
  writeFileSync(join(work, 'course/9-hello/lab.ts'), lab);
  expect(
    await shell('tusker lab start course/9-hello >&2; tusker lab check course/9-hello --lang zh'),
  ).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /^FAIL {2}打招呼\n +HDFS 中没有 \/user\/.*\/labs\/hello\/hi\n +Use -put\n$/,
    ),
  });
  const again = 'printf hi | hadoop fs -put - labs/hello/hi; tusker lab start course/9-hello >&2';
  expect(await succeed(shell(`${again}; tusker lab check course/9-hello`))).toBe(
    'PASS  Say hi\n1 of 1 checks pass.\n',
  );
});

test.each([
  ['tusker lab start shufle', 'Did you mean "shuffle"?'],
  ['mkdir empty; echo "export default {}" >empty/lab.ts; tusker lab start empty', 'must export a lab'],
  ['cp -r course/9-hello new; tusker lab reset new', 'is not set up'],
  ['cp -r course/9-hello own; hadoop fs -mkdir labs/own; tusker lab start own', 'no lab made it'],
])('%s is refused', async (script, message) => {
  expect(await shell(script)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});
