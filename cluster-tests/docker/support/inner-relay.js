// Usage: inner-relay.js SOCKETS COMMAND...   Runs COMMAND while each port named in SOCKETS leads to its socket.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';

const [sockets, program, ...args] = process.argv.slice(2);
for (const port of readdirSync(sockets)) {
  const relay = createServer({ allowHalfOpen: true }, (client) => {
    pipeline(client, connect({ path: join(sockets, port), allowHalfOpen: true }), client, () => {});
  });
  await once(relay.listen(Number(port), '127.0.0.1'), 'listening');
}
const [code] = await once(spawn(program, args, { stdio: 'inherit' }), 'exit');
process.exit(code ?? 1);
