import { equal } from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { startCluster } from 'tusker/testing';

test("the command starts a cluster and runs the user's job", () => {
  const script = `
    trap 'npx --no tusker cluster reset --dir cluster >&2' EXIT
    npx --no tusker cluster start --dir cluster --ports random >&2
    eval "$(npx --no tusker env --dir cluster)"
    echo a bb cc | hadoop fs -put - in
    tusker run lengths.ts in out >&2
    hadoop fs -cat out/part-r-00000`;
  equal(execFileSync('bash', ['-euc', script], { encoding: 'utf8' }), '1\t1\n2\t2\n');
});

test('the fixture starts a cluster', async (t) => {
  const cluster = await startCluster({ framework: 'none' });
  t.after(() => cluster.stop());
  const url = `${cluster.web}/webhdfs/v1/user/ci/note?user.name=ci`;
  equal((await cluster.run(['hadoop', 'fs', '-put', '-', '/user/ci/note'], { input: 'kept' })).code, 0);
  equal(await (await fetch(`${url}&op=OPEN`)).text(), 'kept');
});
