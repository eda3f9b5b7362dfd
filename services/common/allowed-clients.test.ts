import { expect, test, vi } from 'vitest';
import { clientGuard, listenForClients } from './allowed-clients.ts';
import { Configuration } from './config/configuration.ts';

vi.mock('node:os', async (original) => ({
  ...(await original<object>()),
  networkInterfaces: () => ({ eth0: [{ address: '198.51.100.4', cidr: '198.51.100.4/24' }] }),
}));

const open = (clients) =>
  new Configuration({ 'tusker.bind.host': '0.0.0.0', 'tusker.allowed.clients': clients });

test.each([
  ['192.0.2.7', '192.0.2.7', '192.0.2.8'],
  ['203.0.113.9, 192.0.2.0/25', '192.0.2.127', '192.0.2.128'],
  ['192.0.2.0/24', '::ffff:192.0.2.1', '::ffff:203.0.113.1'],
  ['2001:db8::/48', '2001:db8::5', '2001:db8:1::5'],
  ['own-networks', '198.51.100.200', '192.0.2.1'],
  ['192.0.2.7', '198.51.100.4', '198.51.100.5'],
  ['192.0.2.7', '127.0.0.1', ''],
])('%s lets in %s, and not "%s"', (clients, friend, stranger) => {
  const refusalFor = clientGuard(open(clients));
  expect(refusalFor(friend)).toBeUndefined();
  expect(refusalFor(stranger)).toContain('is not in tusker.allowed.clients');
});

test('listening beyond loopback needs the list', () => {
  expect(() => clientGuard(open(''))).toThrow('List the machines that may in tusker.allowed.clients');
  expect(clientGuard(new Configuration())('127.0.0.1')).toBeUndefined();
});

test.each(['user1.storm', '192.0.2.0/33', '192.0.2.*', '/8'])('%s is refused by name', (entry) => {
  expect(() => clientGuard(open(entry))).toThrow(`"${entry}" is not an IP address`);
});

test('a stranger is dropped and logged, and never reaches the server', async () => {
  const [accept, warn, destroy] = [vi.fn(), vi.fn(), vi.fn()];
  const from = (host) => ({
    remote: { host },
    local: { host: '198.51.100.4', port: 1 },
    stream: { destroy },
  });
  const listen = (_address, arrive) => ['192.0.2.8', '192.0.2.7'].map(from).forEach((each) => arrive(each));
  const context = { conf: open('192.0.2.7'), platform: { network: { listen } }, log: { warn } };
  await listenForClients(context as never, 1, accept);
  expect(accept.mock.calls).toMatchObject([[{ remote: { host: '192.0.2.7' } }]]);
  expect(destroy).toHaveBeenCalledOnce();
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('192.0.2.8 is not in'));
});
