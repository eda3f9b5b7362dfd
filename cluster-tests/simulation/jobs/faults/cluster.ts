import { cut, lasting, oneOfNext, outage, partition, pauseFor } from '../../world/inject.ts';
import { RESOURCE_MANAGER } from '../cluster.ts';
import { atAnyStep, atLine } from './moments.ts';

const HOUR_MS = 3_600_000;
const SLOWEST_MESSAGE_MS = 800;
const EXPIRY = /is LOST|timed out|Timed out/;

const fault = (name, act, traits) => ({
  name,
  ...traits,
  strike: (scene) => atAnyStep(scene, (process) => act(scene, process)),
});

async function restart({ world, yarn }, daemon) {
  daemon.kill();
  await outage(world, yarn.longOutageMs);
  await daemon.start();
}

async function cutPower({ world, yarn }, machines) {
  for (const machine of machines) machine.losePower();
  await outage(world, yarn.longOutageMs);
  for (const machine of machines) machine.restorePower();
  await yarn.start();
}

const nodeManagerOf = ({ yarn }, { machine }) => yarn.nodeManagers.find((each) => each.machine === machine);
const forAWhile = ({ world, yarn }, heal) => lasting(outage(world, 2 * yarn.longOutageMs), heal);

export const CLUSTER_FAULTS = [
  fault('kill the ResourceManager', (scene) => restart(scene, scene.yarn.resourceManager), {
    forbids: EXPIRY,
  }),
  {
    name: 'kill the ResourceManager as it accepts or ends a job',
    strike: (scene) =>
      atLine(scene, /: (Accepted|\w+ ended:)/, 2, () => restart(scene, scene.yarn.resourceManager)),
  },
  fault('kill a NodeManager', (scene, process) => restart(scene, nodeManagerOf(scene, process)), {
    evidence: /is LOST/,
  }),
  fault('kill the NameNode under a job', (scene) => restart(scene, scene.yarn.hdfs.namenode)),
  fault("cut a worker's power under a job", (scene, { machine }) => cutPower(scene, [machine])),
  fault('cut all power under a job', (scene) =>
    cutPower(
      scene,
      new Set([...scene.yarn.daemons, ...scene.yarn.hdfs.daemons].map(({ machine }) => machine)),
    ),
  ),
  fault(
    'pause a NodeManager past its death',
    (scene, process) =>
      pauseFor(scene.world, [nodeManagerOf(scene, process).process], scene.yarn.longOutageMs),
    { evidence: /is LOST/ },
  ),
  fault(
    'pause the ResourceManager past every timer',
    ({ world, yarn }) => pauseFor(world, [yarn.resourceManager.process], yarn.longOutageMs),
    { forbids: EXPIRY },
  ),
  fault('part a NodeManager from the ResourceManager', (scene, { machine }) =>
    forAWhile(scene, partition(scene.world, [machine.host], [RESOURCE_MANAGER])),
  ),
  fault(
    'cut a link one way under a job',
    (scene, { machine }) => {
      const { world } = scene;
      const deaf = [...world.machines.keys()].filter(() => world.chance(0.5));
      return forAWhile(
        scene,
        cut(world, (from, to) => from === machine.host && deaf.includes(to)),
      );
    },
    { mayEndJob: true },
  ),
  {
    name: "lose the ResourceManager's replies",
    async strike({ world }) {
      const isReply = ({ local, remote }) => local.host === RESOURCE_MANAGER && remote.host !== 'observer';
      for (let losses = 0; losses < 6; losses++) {
        await world.when(
          world.network.watchers,
          oneOfNext(world, 6, isReply),
          ({ peer }) => peer.reset(),
          500,
        );
      }
    },
  },
  fault('delay and reorder messages under a job', async ({ world }) => {
    const delayOf = () => (world.chance(0.1) ? world.random.next() ** 3 * SLOWEST_MESSAGE_MS : 0);
    await lasting(world.sleep(2000), world.network.obstruct(delayOf));
  }),
  fault(
    'make wall clocks jump under a job',
    ({ world }) =>
      world.machines.forEach((machine) => (machine.clockErrorMs += world.between(-9, 9) * HOUR_MS)),
    { forbids: EXPIRY },
  ),
];
