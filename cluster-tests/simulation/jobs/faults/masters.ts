import { applicationOf } from '../../../../services/yarn/protocol/index.ts';
import { lasting, partition } from '../../world/inject.ts';
import { command } from '../client.ts';
import { PATIENCE_MS, RESOURCE_MANAGER } from '../cluster.ts';
import { atAnyStep, atLine, freezeNode } from './moments.ts';

const MASTER_STEP = /\/master /;
const COMMIT_STEP = /\/master .*(outcome\.json|\/_temporary_job)/;
const AFTER_COMMIT = /\/master .*(SUCCEEDED|history|Will delete \S+\.staging\/job_\w+$)/;
const SECOND_MASTER = /^Master 2/;

const kill = (process) => process.kill();

const killAt = (name, pattern, count) => ({
  name: `kill the ApplicationMaster ${name}`,
  evidence: SECOND_MASTER,
  strike: (scene) => atLine(scene, pattern, count, kill),
});

const killJob = (name, act) => ({
  name,
  mayEndJob: true,
  evidence: /ended: .*KILLED/,
  async strike(scene) {
    await atAnyStep(scene);
    const [{ id }] = scene.jobs;
    if (!id) return false;
    await command(scene, 'other', (framework) => act(framework, id, scene));
  },
});

export const MASTER_FAULTS = [
  {
    name: 'kill the ApplicationMaster mid-job',
    evidence: SECOND_MASTER,
    strike: (scene) => atLine(scene, /\/task /, 6, () => scene.yarn.containers('master')[0]?.kill()),
  },
  killAt('mid-commit', COMMIT_STEP, 10),
  killAt('after its commit', AFTER_COMMIT, 6),
  {
    name: 'kill every ApplicationMaster of a job',
    mayEndJob: true,
    evidence: /ended: FAILED/,
    strike: async (scene) =>
      (await atLine(scene, MASTER_STEP, 20, kill)) !== false && atLine(scene, MASTER_STEP, 12, kill),
  },
  {
    name: 'freeze the ApplicationMaster, and wake it beside the next',
    evidence: SECOND_MASTER,
    strike: (scene) =>
      atLine(scene, MASTER_STEP, 12, (process) => freezeNode(scene, process, MASTER_STEP, 30)),
  },
  {
    name: 'freeze the ApplicationMaster mid-commit',
    evidence: SECOND_MASTER,
    strike: (scene) =>
      atLine(scene, COMMIT_STEP, 10, (process) => freezeNode(scene, process, COMMIT_STEP, 10)),
  },
  {
    name: 'cut the ApplicationMaster off from YARN',
    evidence: SECOND_MASTER,
    strike: (scene) =>
      atLine(scene, MASTER_STEP, 12, ({ machine }) =>
        lasting(
          scene.world.sleep(scene.yarn.longOutageMs),
          partition(scene.world, [machine.host], [RESOURCE_MANAGER]),
        ),
      ),
  },
  {
    name: 'lose the NameNode mid-commit, for longer than the master waits',
    mayEndJob: true,
    strike: (scene) =>
      atLine(scene, COMMIT_STEP, 14, async () => {
        const { namenode } = scene.yarn.hdfs;
        await scene.world.sleep(scene.world.random.next() * 5);
        namenode.kill();
        await scene.world.sleep(scene.world.between(3, 12) * PATIENCE_MS * 0.5);
        await namenode.start();
      }),
  },
  killJob('kill a job', async (framework, id, { jobs }) => jobs[0].heard(await framework.kill(id))),
  killJob('kill an application', ({ yarn }, id) => yarn.kill(applicationOf(id))),
];
