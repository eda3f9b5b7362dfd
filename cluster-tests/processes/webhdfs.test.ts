import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { currentUser } from '../../services/common/user.ts';
import { useCluster } from '../support/cluster.ts';

const cluster = useCluster({ framework: 'none' });

const urlOf = (path, query, user = currentUser()) =>
  `${cluster.web}/webhdfs/v1${path}?user.name=${user}&${query}`;
const call = (method, path, query, options = {}) => fetch(urlOf(path, query), { method, ...options });

async function errorOf(response) {
  const { exception, message } = (await response.json()).RemoteException;
  return `${response.status} ${exception}: ${message}`;
}

test('data moves through a DataNode, by redirect', async () => {
  const redirect = await call('PUT', '/a b+%25', 'op=create', { redirect: 'manual' });
  const location = redirect.headers.get('location');
  expect(redirect.status).toBe(307);
  expect(new URL(location).origin).not.toBe(cluster.web);
  expect((await fetch(location, { method: 'PUT', body: 'hello' })).status).toBe(201);
  await call('POST', '/a b+%25', 'op=APPEND', { body: ' world' });

  const download = await call('GET', '/a b+%25', 'op=OPEN&offset=3&length=5');
  expect([download.headers.get('content-length'), await download.text()]).toEqual(['5', 'lo wo']);
  const { FileStatuses } = await (await call('GET', '/', 'op=LISTSTATUS')).json();
  expect(FileStatuses.FileStatus).toContainEqual(
    expect.objectContaining({ pathSuffix: 'a b+%', length: 11, permission: '644' }),
  );
});

test("errors have Hadoop's status codes and name their cause", async () => {
  await call('PUT', '/taken', 'op=CREATE', { body: 'first' });
  expect(await errorOf(await call('GET', '/none', 'op=OPEN'))).toMatch(
    /^404 FileNotFoundException: .*\/none/,
  );
  expect(await errorOf(await call('PUT', '/taken', 'op=CREATE', { body: 'x'.repeat(5e6) }))).toMatch(
    /^403 FileAlreadyExists/,
  );
  expect(await errorOf(await call('GET', '/taken', 'op=DELETE'))).toMatch(
    /^400 .*"DELETE" is not one of .*OPEN/,
  );
  expect(await errorOf(await call('GET', '/taken', 'op=OPEN&offset=x'))).toMatch(/^400 .*"offset"/);
  expect(await errorOf(await fetch(urlOf('/taken', 'op=DELETE', 'guest'), { method: 'DELETE' }))).toMatch(
    /^403 AccessControl/,
  );
  expect(await (await call('GET', '/taken', 'op=OPEN')).text()).toBe('first');
});

test('an upload that is cut short leaves no file', async () => {
  const { Location } = await (await call('PUT', '/cut', 'op=CREATE&noredirect=true')).json();
  const statusCode = async () => (await call('GET', '/cut', 'op=GETFILESTATUS')).status;
  const upload = request(Location, { method: 'PUT' }).on('error', () => {});
  upload.write('half');
  await vi.waitFor(async () => expect(await statusCode()).toBe(200), 30_000);
  upload.destroy();
  await vi.waitFor(async () => expect(await statusCode()).toBe(404), 30_000);
});

test('a path in raw UTF-8 is understood', async () => {
  await call('PUT', '/大象', 'op=MKDIRS');
  const { hostname: host, port } = new URL(cluster.web);
  const socket = connect({ host, port });
  await once(socket, 'connect');
  socket.write(
    'GET /webhdfs/v1/大象?op=GETFILESTATUS HTTP/1.1\r\nHost: localhost\r\nConnection: keep-alive\r\n\r\n',
  );
  expect(await text(socket)).toMatch(/^HTTP\/1.1 200.*"type":"DIRECTORY"/s);
});

test('a foreign page can change nothing', async () => {
  const response = await call('PUT', '/planted', 'op=MKDIRS', {
    headers: { Origin: 'https://other.example' },
  });
  expect(response.status).toBe(403);
  expect((await call('GET', '/planted', 'op=GETFILESTATUS')).status).toBe(404);
});
