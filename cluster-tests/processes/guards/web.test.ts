/** What a web page that somebody else wrote could send to the cluster, and names that try to be paths. */
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import { Cluster } from '../../../services/cluster/cluster.ts';
import { currentUser } from '../../../services/common/user.ts';
import { scratchDirectory, succeed, useCluster } from '../../support/cluster.ts';

const WEBSOCKET = { Connection: 'Upgrade', Upgrade: 'websocket' };

/** Unlike `fetch`, this sends any Host, and leaves the dots in a path. */
async function send(url, path, options = {}) {
  const [response] = await once(request(url, { path, agent: false, ...options }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

describe.each([
  ['classic', 5],
  ['yarn', 6],
])('with %s', (framework, portCount) => {
  const cluster = useCluster({ workers: 1, framework });
  let urls;

  beforeAll(async () => {
    const daemons = await cluster.daemons();
    const addresses = daemons.flatMap((daemon) =>
      ['web', 'shuffle'].flatMap(
        (port) => Cluster.open(cluster.dir).addressOf(daemon, port, cluster.conf) ?? [],
      ),
    );
    urls = addresses.map((address) => `http://${address}`);
    expect(urls).toHaveLength(portCount);
    await succeed(cluster.run(['hadoop', 'fs', '-put', '-', '/kept'], { input: 'kept' }));
  });

  test.each([
    ['a rebound name', { Host: 'rebound.example' }, 'is not known as'],
    ['a foreign origin', { Origin: 'https://other.example' }, 'are not allowed'],
    ['a foreign WebSocket', { Origin: 'https://other.example', ...WEBSOCKET }, 'are not allowed'],
    ['an embedding page', { 'Sec-Fetch-Site': 'cross-site', 'Sec-Fetch-Dest': 'script' }, 'may not embed'],
  ])('every port refuses %s', async (_name, headers, reason) => {
    for (const url of urls) {
      const refusal = { status: 403, body: expect.stringContaining(reason) };
      expect(await send(url, '/jmx', { headers }), url).toMatchObject(refusal);
    }
  });

  test('every port answers curl, and shares nothing with other origins', async () => {
    for (const url of urls) {
      const { status, headers } = await send(url, '/jmx');
      expect(status, url).not.toBe(403);
      expect(headers).not.toHaveProperty('access-control-allow-origin');
      expect(headers['cross-origin-resource-policy']).toBe('same-origin');
    }
  });

  test('no path leads to a local file', async () => {
    const secret = join(cluster.dir, 'private');
    writeFileSync(secret, 'for the owner alone');
    const climbs = ['../', '..%2f', '%2e%2e/'].map((up) => up.repeat(20) + secret.slice(1));
    const places = ['/', '/assets/', '/logs/', '/node/containerlogs/', '/tasklog?container=x&job='];
    for (const url of urls) {
      for (const path of places.flatMap((place) => climbs.map((climb) => place + climb))) {
        expect((await send(url, path)).body, url + path).not.toContain('for the owner alone');
      }
    }
  });

  test('no GET changes the file system', async () => {
    const listing = () => succeed(cluster.run(['hadoop', 'fs', '-ls', '-R', '/']));
    const before = await listing();
    const parameters = 'destination=/moved&permission=700&owner=eve&replication=3&newlength=0&overwrite=true';
    const changes = 'CREATE MKDIRS RENAME DELETE APPEND TRUNCATE SETOWNER SETPERMISSION SETREPLICATION'.split(
      ' ',
    );
    for (const url of urls) {
      for (const op of changes)
        await send(url, `/webhdfs/v1/kept?op=${op}&user.name=${currentUser()}&${parameters}`);
      for (const action of ['file', 'preview', 'mkdir'])
        await send(url, `/api/${action}?path=/user/${currentUser()}/new`);
      await send(url, '/api/delete?path=/kept');
      for (const path of ['/user/eve/file', '//user//eve/file'])
        await send(url, `/webhdfs/v1${path}?op=OPEN&user.name=eve`);
    }
    expect(await listing()).toBe(before);
  });

  test("a job's name stays text, and never becomes a path or a command", async () => {
    const target = join(scratchDirectory(), 'escaped');
    const name = `${'../'.repeat(20)}${target} $(touch ${target}) '"; touch ${target} #`;
    const job = [
      '-input',
      '/kept',
      '-output',
      '/named',
      '-reducer',
      'NONE',
      '-mapper',
      'printenv mapreduce_job_name',
    ];
    await succeed(
      cluster.run([
        'mapred',
        'streaming',
        '-D',
        `mapreduce.job.name=${name}`,
        '-Dmapred.map.tasks=1',
        ...job,
      ]),
    );
    expect(await succeed(cluster.run(['hadoop', 'fs', '-cat', '/named/part-00000']))).toBe(`${name}\t\n`);
    expect(readdirSync(dirname(target))).toEqual([]);
    expect(await succeed(cluster.run(['hadoop', 'fs', '-ls', '-R', '/']))).not.toContain('escaped');
  });
});
