// Node's own HTTP, over the simulated network.
import { createServer, get as getOver } from 'node:http';
import { Process } from '../process.ts';

export { createServer };

export function get({ timeout, ...options }) {
  const { network, clock } = Process.current.platform;
  function createConnection(_, done) {
    network.connect(options, timeout).then(({ stream }) => {
      // The answers here are so short that one deadline serves for an idle timer.
      const timer = clock.after(timeout, () => request.emit('timeout'));
      done(null, stream.once('close', timer.cancel));
    }, done);
  }
  const request = getOver({ ...options, agent: undefined, createConnection });
  return request;
}

export function serveHttp({ network }, port, listener) {
  const server = createServer(listener);
  return network.listen({ port }, ({ stream }) =>
    server.emit('connection', Object.assign(stream, { localPort: port })),
  );
}
