import { expect, test } from 'vitest';
import { succeed } from '../support/cluster.ts';
import { docker } from './support/docker.ts';

const megabytes = async (image) =>
  Number(await succeed(docker(['image', 'inspect', '--format', '{{.Size}}', image]))) / 1e6;

test.each([
  ['tusker', 450],
  ['tusker:slim', 60],
])('%s adds at most %i MB to the Node image', async (image, limit) => {
  expect((await megabytes(image)) - (await megabytes('node:26-trixie-slim'))).toBeLessThan(limit);
});

test('local mode and a pseudo-distributed cluster run WordCount with no network', async () => {
  const script = `
    printf 'ABC DEF AED\\nDIE EIL ABC\\nJFIE ABC DEF\\n' >in
    tusker example wordcount -fs local -jt local in local >&2
    start-all.sh >&2
    hadoop fs -put in; tusker example wordcount in out >&2
    hadoop fs -cat out/part-r-00000 | tee pseudo; cmp pseudo local/part-r-00000
    stop-all.sh >&2
    jps | cut -d' ' -f2`;
  const output = await succeed(
    docker(['run', '--rm', '--init', '--network', 'none', 'tusker:slim', 'bash', '-euc', script]),
  );
  expect(output).toBe('ABC\t3\nAED\t1\nDEF\t2\nDIE\t1\nEIL\t1\nJFIE\t1\nJps\n');
});
