import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { Gate } from './gate.ts';

test.each([
  ['its delay is over', 10, 10],
  ['a long delay is lifted', 3_600_000, 0],
])('what a slow socket holds back arrives in order once %s', async (_, before, after) => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const socket = connect((server.address() as AddressInfo).port, '127.0.0.1');
  onTestFinished(() => void socket.destroy());
  const [[accepted]] = await Promise.all([once(server, 'connection'), once(socket, 'connect')]);

  let delayMs = before;
  const gate = new Gate(socket, {
    holdsOutput: () => false,
    holdsInput: () => false,
    outputDelayMs: () => delayMs,
    onInput: () => undefined,
  });
  socket.write('first, ');
  socket.end('second');
  delayMs = after;
  gate.review();
  expect(await text(accepted as Socket)).toBe('first, second');
});
