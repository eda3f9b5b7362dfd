// Compiles only if the package's types are real: were they `any`, the expected errors would not occur.
import { Int, defineJob } from 'tusker';
import { serveRpc } from 'tusker/rpc';
import { startCluster } from 'tusker/testing';

export const job = defineJob({
  mapOutput: { key: Int, value: Int },
  // @ts-expect-error The key is not a number.
  map: (_offset, line, context) => context.write(line, 1),
});

// @ts-expect-error There is no such framework.
export const start = () => startCluster({ framework: 'tez' });

// @ts-expect-error A server needs a protocol.
export const serve = () => serveRpc();
