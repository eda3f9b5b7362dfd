import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { hasEnded } from '../../services/cluster/processes/process-table.ts';
import { packageFile } from '../../services/common/package-files.ts';
import { ownCluster, succeed } from '../support/cluster.ts';

test.each(['classic', 'yarn'])(
  'every web port of a %s cluster answers with its own page',
  async (framework) => {
    const cluster = await ownCluster({ framework, workers: 1 });
    const pages = (await cluster.daemons()).filter(({ web }) => web);
    expect(pages).toHaveLength(5);
    for (const { role, web } of pages) {
      expect((await (await fetch(web)).text()).toLowerCase()).toMatch(new RegExp(`<title>[^<]*${role}`));
    }
  },
);

test('each NameNode of a federation has its own files, and survives a kill', async () => {
  const cluster = await ownCluster({ framework: 'none', workers: 1, nameNodes: 2 });
  const [first, second] = cluster.nameNodes;
  await succeed(cluster.run(['hadoop', 'fs', '-put', '-', `${second}/note`], { input: 'kept' }));
  await cluster.kill('namenode', 'nn2');
  expect((await cluster.daemons()).filter(({ role }) => role === 'namenode')).toHaveLength(1);
  await cluster.start();
  expect(await succeed(cluster.run(['hadoop', 'fs', '-cat', `${second}/note`]))).toBe('kept');
  expect((await cluster.run(['hadoop', 'fs', '-test', '-e', `${first}/note`])).code).toBe(1);
});

test('the cluster goes when the test process is killed', async () => {
  const script = `
    import { startCluster } from 'tusker/testing';
    const cluster = await startCluster({ framework: 'none', workers: 1 });
    console.log(JSON.stringify({ dir: cluster.dir, daemons: await cluster.daemons() }));
    process.stdin.resume();`;
  const child = spawn(process.execPath, ['--input-type=module', '--eval', script], {
    cwd: packageFile(),
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const { dir, daemons } = JSON.parse((await once(createInterface(child.stdout), 'line'))[0]);
  expect(daemons.filter(({ pid }) => !hasEnded(pid))).toHaveLength(3);
  child.kill('SIGKILL');
  await expect.poll(() => existsSync(dir), { timeout: 60_000 }).toBe(false);
  expect(daemons.every(({ pid }) => hasEnded(pid))).toBe(true);
});
