import { expect, onTestFinished, test } from 'vitest';
import { PortClaims } from './port-claims.ts';
import { isPortFree } from './ports.ts';

test("a chosen port is free for its daemon, and is nobody else's until it is released", async () => {
  const [first, second] = [new PortClaims(), new PortClaims()];
  onTestFinished(() => second.release());
  const { rpc } = await first.choose(['rpc']);
  expect([await isPortFree(rpc), await second.take(rpc)]).toEqual([true, false]);
  first.release();
  await expect.poll(() => second.take(rpc)).toBe(true);
});
