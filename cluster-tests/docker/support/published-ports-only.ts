import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { runCommand } from '../../support/cluster.ts';

/**
 * Runs a command as on Docker Desktop, where no container's address can be dialled: in a network namespace
 * that has nothing but these loopback ports, relayed through Unix sockets.
 */
export async function withPublishedPortsOnly(ports, command, options = {}) {
  const sockets = mkdtempSync(join(tmpdir(), 'relay-'));
  const relays = ports.map((port) =>
    createServer({ allowHalfOpen: true }, (inner) => {
      pipeline(inner, connect({ host: '127.0.0.1', port, allowHalfOpen: true }), inner, () => {});
    }).listen(join(sockets, String(port))),
  );
  await Promise.all(relays.map((relay) => once(relay, 'listening')));
  const inner = [process.execPath, join(import.meta.dirname, 'inner-relay.js'), sockets, ...command];
  const isolate = ['unshare', '--net', ...(process.getuid() === 0 ? [] : ['--map-root-user'])];
  try {
    return await runCommand(
      [...isolate, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...inner],
      options,
    );
  } finally {
    for (const relay of relays) relay.close();
  }
}
