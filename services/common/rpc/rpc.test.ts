import { once } from 'node:events';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { afterEach, expect, test } from 'vitest';
import { Configuration } from '../config/configuration.ts';
import { fileNotFound } from '../errors.ts';
import { silentLogger } from '../logging.ts';
import { systemPlatform } from '../platform/system-platform.ts';
import { Empty, int32, message, required, splitDelimited, string } from '../protobuf/index.ts';
import { RpcClient } from './client.ts';
import { defineProtocol, method } from './protocol.ts';
import { RpcServer } from './server.ts';
import { AuthByte, frame, preamble, ResponseHeader } from './wire.ts';

const Text = message('Text', { text: required(1, string) });
const Who = message('Who', { name: required(1, string), callId: required(2, int32) });
const methods = {
  echo: method(Text, Text),
  who: method(Empty, Who),
  fail: method(Empty, Empty),
  hang: method(Empty, Empty),
};
const Sample = defineProtocol('Sample', 1, methods);

const base = { conf: new Configuration(), platform: systemPlatform };
const open = [];
afterEach(() => Promise.all(open.splice(0).map((each) => each.close())));

async function serve(options = {}, port = 0, handlers = {}) {
  const server = new RpcServer({ ...base, log: silentLogger, ...options }).serve(Sample, {
    echo: (request) => request,
    who: (_, call) => ({ name: call.tokenIdentifier?.toString() ?? call.user, callId: call.callId }),
    fail: () => Promise.reject(fileNotFound('no such thing')),
    hang: () => new Promise(() => {}),
    ...handlers,
  });
  open.push(server);
  return { server, address: await server.listen(port) };
}

function proxyTo(address, options = {}, protocol = Sample) {
  const client = new RpcClient({ ...base, address, user: 'ada', ...options });
  open.push(client);
  return client.proxy(protocol);
}

test('calls overlap on one connection, past the in-flight limit', async () => {
  const proxy = proxyTo((await serve()).address);
  void proxy.hang({}).catch(() => {});
  const texts = Array.from({ length: 3000 }, (_, i) => `大象 ${i}`.repeat(i % 500));
  const replies = await Promise.all(texts.map((text) => proxy.echo({ text })));
  expect(replies.map((reply) => reply.text)).toEqual(texts);
});

test('an error keeps its Java class, and the connection lives on', async () => {
  const proxy = proxyTo((await serve()).address);
  await expect(proxy.fail({})).rejects.toSatisfy(fileNotFound.is);
  expect((await proxy.who({})).name).toBe('ada');
});

test('unknown methods, protocols and versions are named', async () => {
  const { address } = await serve();
  const wider = defineProtocol('Sample', 1, { toString: method(Empty, Empty) });
  await expect(proxyTo(address, {}, wider).toString({})).rejects.toThrow('Unknown method toString');
  await expect(proxyTo(address, {}, { ...Sample, name: 'Other' }).who({})).rejects.toThrow(
    'Unknown protocol',
  );
  await expect(proxyTo(address, {}, { ...Sample, version: 2 }).who({})).rejects.toThrow(
    'client = 2, server = 1',
  );
});

test('a response may fill ipc.maximum.response.length, and not pass it', async () => {
  const { address } = await serve();
  const echo = (limit) =>
    proxyTo(address, { conf: new Configuration({ 'ipc.maximum.response.length': limit }) }).echo({
      text: 'x',
    });
  const refusal = await echo(1).catch((error) => error.message);
  const size = Number(/frame of (\d+) bytes is outside the limits/.exec(refusal)[1]);
  expect(await echo(size)).toEqual({ text: 'x' });
  await expect(echo(size - 1)).rejects.toThrow('outside the limits');
});

test('a call has a deadline and can be aborted', async () => {
  const proxy = proxyTo((await serve()).address);
  await expect(proxy.hang({}, { timeoutMs: 20 })).rejects.toThrow('No answer to hang');
  await expect(proxy.hang({}, { signal: AbortSignal.timeout(20) })).rejects.toThrow('aborted');
  expect(await proxy.echo({ text: 'still here' })).toEqual({ text: 'still here' });
});

test('a call is resent under its own id to a restarted server', async () => {
  let arrived;
  const firstArrival = new Promise((resolve) => (arrived = resolve));
  const first = await serve({}, 0, { who: (_, call) => new Promise(() => arrived(call.callId)) });
  const proxy = proxyTo(first.address, { retryForMs: 30_000 });
  await proxy.echo({ text: '' });
  const reply = proxy.who({});
  const callId = await firstArrival;
  await first.server.close();
  await serve({}, first.address.port);
  expect((await reply).callId).toBe(callId);
});

test('a stopped server and a taken port are explained', async () => {
  const { server, address } = await serve();
  await expect(serve({}, address.port)).rejects.toThrow('the port is already in use');
  await server.close();
  await expect(proxyTo(address, { peerName: 'the NameNode' }).who({})).rejects.toThrow(
    `Cannot reach the NameNode at 127.0.0.1:${address.port}: Connection refused`,
  );
});

test('a token is proved where the server asks for one, and ignored elsewhere', async () => {
  const token = {
    identifier: Buffer.from('attempt-1'),
    password: Buffer.from('key'),
    kind: 'k',
    service: '',
  };
  const tokenPassword = (identifier) => (identifier.equals(token.identifier) ? token.password : undefined);
  const { address } = await serve({ tokenPassword });
  const nameWith = async (changes, at = address) =>
    (await proxyTo(at, { token: { ...token, ...changes } }).who({})).name;

  expect(await nameWith({})).toBe('attempt-1');
  await expect(nameWith({ password: Buffer.from('guess') })).rejects.toThrow('does not match');
  await expect(nameWith({ identifier: Buffer.from('other') })).rejects.toThrow('not issued here');
  expect(await nameWith({}, (await serve()).address)).toBe('ada');
});

test.each([
  ['another protocol', Buffer.from('SSH-2.0-x'), 'Hadoop RPC only'],
  ['an old RPC version', Buffer.from('hrpc\x04\0\0', 'latin1'), 'client version 4'],
  [
    'an oversized frame',
    Buffer.concat([preamble(AuthByte.none), Buffer.from([8, 0, 0, 1])]),
    'outside the limits',
  ],
  [
    'a cut message',
    Buffer.concat([preamble(AuthByte.none), frame(Buffer.from([9, 1]))]),
    'runs past the end',
  ],
  ['a bad header', Buffer.concat([preamble(AuthByte.none), frame(Buffer.from([1, 0xff]))]), 'Malformed'],
])('%s gets a named error and the server lives', async (_, sent, expected) => {
  const { address } = await serve();
  const socket = connect(address);
  await once(socket, 'connect');
  socket.write(sent);
  const [header] = splitDelimited((await buffer(socket)).subarray(4), 1);
  expect(ResponseHeader.decode(header)).toMatchObject({
    status: 'fatal',
    errorMessage: expect.stringContaining(expected),
  });
  expect((await proxyTo(address).who({})).name).toBe('ada');
});
