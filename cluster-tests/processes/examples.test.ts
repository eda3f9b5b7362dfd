import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDirectory, succeed, tusker, useCluster } from '../support/cluster.ts';

const cluster = useCluster();

/** Gives a way to run commands in a local directory that holds these files. */
function inDirectoryWith(files) {
  const cwd = scratchDirectory();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  return (line, ...more) => cluster.run([...line.split(' '), ...more], { cwd });
}

test('pi 10 100 runs from the name of the examples jar', async () => {
  const jar = join(cluster.env.HADOOP_HOME, 'hadoop-examples-1.2.1.jar');
  const printed = await succeed(cluster.run(['hadoop', 'jar', jar, 'pi', '10', '100']));
  expect(printed).toContain('Estimated value of Pi is 3.14800000000000000000\n');
});

test("an example passes one job's result to the next through the DistributedCache", async () => {
  const run = inDirectoryWith({ customers: 'c1 Ann\n', orders: 'o1 c1 p1\no2 c2 p1\n' });
  await succeed(run('hadoop fs -put customers orders /'));
  await succeed(run('tusker example semijoin /customers /orders /joined'));
  expect(await succeed(run('hadoop fs -cat /joined*/part-*'))).toBe('c1\tAnn\to1\tp1\n');
});

test("Streaming ships scripts with no run bit, and shows a failed one's stderr with a hint", async () => {
  const script = `#!/bin/sh\ntr ' ' '\\n'\n`;
  const run = inDirectoryWith({ words: 'b a b\n', 'map.sh': script, 'crlf.sh': 'cat\r\n' });
  await succeed(run('hadoop fs -put words /'));
  const stream = (flags, ...more) => run(`hadoop jar hadoop-streaming.jar -input /words ${flags}`, ...more);
  await succeed(stream('-output /distinct -file map.sh -mapper map.sh -reducer uniq'));
  expect(await succeed(run('hadoop fs -cat /distinct/part-00000'))).toBe('a\t\nb\t\n');

  const failed = await stream(
    '-output /none -D mapred.map.max.attempts=1 -file crlf.sh -mapper',
    'sh crlf.sh',
  );
  expect(failed.code).toBe(1);
  expect(failed.stderr).toMatch(/subprocess failed with code 127\n {2}\| .*crlf\.sh/);
  expect(failed.stderr).toContain('Hint: crlf.sh has Windows line endings');
});

test('an example with the wrong arguments prints its usage', async () => {
  const { code, stderr } = await tusker(['example', 'grep', 'in', 'out']);
  expect(code).toBe(2);
  expect(stderr).toContain('Usage: tusker example grep [-D KEY=VALUE]... IN OUT REGEX [GROUP]');
});
