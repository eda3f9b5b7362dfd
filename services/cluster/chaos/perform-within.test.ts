import { expect, test } from 'vitest';
import { placeDaemons, type Placement } from '../topology.ts';
import { performWithin } from './perform-within.ts';
import type { Site } from './sites/site.ts';

const placements = placeDaemons({ masters: ['cj'], workers: ['user1'], framework: 'none', nameNodes: 1 });
const [nameNode, ...others] = placements;

function recordingSite(): { site: Site; ordered: string[][] } {
  const ordered: string[][] = [];
  const site = {
    placements,
    observe: () => Promise.resolve(placements.map((daemon) => ({ ...daemon, state: 'running' }))),
    order: (daemons: readonly Placement[]) =>
      Promise.resolve(void ordered.push(daemons.map(({ role }) => role))),
  };
  return { site: site as unknown as Site, ordered };
}

test.each(['kill', 'pause'] as const)(
  'a daemon that must %s all deals with the others first',
  async (action) => {
    const { site, ordered } = recordingSite();
    await performWithin(nameNode, site, { action, target: 'all' });
    expect(ordered).toEqual([others.map(({ role }) => role), ['namenode']]);
  },
);

test('a daemon restarts others, but kills nothing for a restart that includes itself', async () => {
  const { site, ordered } = recordingSite();
  await expect(performWithin(nameNode, site, { action: 'restart', target: 'cj' })).rejects.toThrow(
    'The NameNode on cj cannot restart itself',
  );
  expect(ordered).toEqual([]);
  await performWithin(nameNode, site, { action: 'restart', target: 'user1' });
  expect(ordered).toEqual([['datanode'], ['datanode']]);
});
