/** Our client and our tools, judged by a real Apache HDFS. */
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { systemPlatform } from '../../services/common/platform/system-platform.ts';
import { currentUser } from '../../services/common/user.ts';
import { DistributedFileSystem } from '../../services/hdfs/client/distributed-file-system.ts';
import { describeClient } from '../../services/hdfs/test-support/client-suite.ts';
import { startMiniCluster } from '../../services/hdfs/test-support/mini-cluster.ts';
import { startStockTools, tuskerTools } from './shell/clients.ts';
import { ADMINISTRATION, BLOCK_SIZE, commandSequence } from './shell/sequences.ts';
import { transcript } from './shell/transcript.ts';
import { startApacheCluster } from './support/apache-cluster.ts';

const FIRST_SEED = Number(process.env.TUSKER_TEST_SEED ?? 1);
const SEEDS = Array.from(
  { length: Number(process.env.TUSKER_SHELL_SEQUENCES ?? 4) },
  (_, i) => FIRST_SEED + i,
);
const COMMANDS_PER_SEQUENCE = 100;
const SERVER_SETTINGS = { 'dfs.namenode.fs-limits.min-block-size': 512, 'fs.trash.interval': 1440 };
const SHELL_SETTINGS = { 'dfs.blocksize': BLOCK_SIZE, 'dfs.replication': 2 };

const ourTools = tuskerTools(SHELL_SETTINGS);
const clients = [];
let apache, tusker, stockTools;

beforeAll(async () => {
  [apache, tusker, stockTools] = await Promise.all([
    startApacheCluster({ settings: SERVER_SETTINGS }),
    startMiniCluster({ settings: SERVER_SETTINGS }),
    startStockTools({
      ...SHELL_SETTINGS,
      'dfs.client.block.write.locateFollowingBlock.initial.delay.ms': 10,
    }),
  ]);
});

afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  await Promise.all([apache.stop(), tusker.stop(), stockTools.stop()]);
});

describeClient('Apache HDFS', (settings = {}, user = currentUser()) => {
  const context = { conf: apache.conf.with(settings), platform: systemPlatform, user };
  clients.push(new DistributedFileSystem(new URL(apache.hdfs).host, context));
  return clients.at(-1);
});

describe("the same commands print what Apache's print on Apache HDFS", () => {
  async function expectAgreement(steps, ...contenders) {
    const expected = await transcript(stockTools, apache.hdfs, steps);
    const codes = new Set(expected.map(({ code }) => code));
    expect(codes.has(0) && codes.size > 1, 'some commands succeed and some fail').toBe(true);
    for (const [tools, hdfs] of contenders) expect(await transcript(tools, hdfs, steps)).toEqual(expected);
  }

  test.for(SEEDS)('sequence %i, with our shell on Tusker', (seed) =>
    expectAgreement(commandSequence(seed, COMMANDS_PER_SEQUENCE), [ourTools, tusker.uri]),
  );

  test("with each shell on the other's HDFS", () =>
    expectAgreement(
      commandSequence(FIRST_SEED - 1, COMMANDS_PER_SEQUENCE),
      [ourTools, apache.hdfs],
      [stockTools, tusker.uri],
    ));

  test('quotas, safe mode and the trash', () => expectAgreement(ADMINISTRATION, [ourTools, tusker.uri]));
});
