import { cut, lasting, oneOfNext, outage, partition } from '../../world/inject.ts';
import { MASTER } from '../cluster.ts';

const SLOWEST_MESSAGE_MS = 1500;

const workerHosts = (hdfs) => hdfs.datanodes.map(({ machine }) => machine.host);
const clientHosts = (workload) => workload.clients.map(({ machine }) => machine.host);
const forAWhile = ({ world, hdfs }, heal) => lasting(outage(world, 1.5 * hdfs.longOutageMs), heal);

export const NETWORK_FAULTS = [
  {
    name: 'part a DataNode from the NameNode',
    strike: (scene) =>
      forAWhile(scene, partition(scene.world, [scene.world.pick(workerHosts(scene.hdfs))], [MASTER])),
  },
  {
    name: 'part the clients from the NameNode',
    strike: (scene) => forAWhile(scene, partition(scene.world, clientHosts(scene.workload), [MASTER])),
  },
  {
    name: 'partition during repair',
    evidence: /a replica too many/,
    async strike({ world, hdfs }) {
      const [lost, other] = [world.pick(workerHosts(hdfs)), world.pick(workerHosts(hdfs))];
      const heal = partition(world, [lost], [MASTER]);
      const isRepair = (text) => text.includes('to copy it to');
      await lasting(
        world.when(world.listeners, isRepair, () => {}, hdfs.longOutageMs),
        heal,
      );
      await lasting(
        outage(world, hdfs.longOutageMs),
        partition(world, [other], [MASTER, ...workerHosts(hdfs)]),
      );
    },
  },
  {
    name: 'part a DataNode from its peers',
    isMasked: true,
    forbids: /is dead/,
    strike: (scene) =>
      forAWhile(
        scene,
        partition(scene.world, [scene.world.pick(workerHosts(scene.hdfs))], workerHosts(scene.hdfs)),
      ),
  },
  {
    name: 'cut a link one way',
    strike(scene) {
      const { world, hdfs, workload } = scene;
      const source = world.pick([MASTER, ...workerHosts(hdfs)]);
      const deaf = [...workerHosts(hdfs), ...clientHosts(workload)].filter(() => world.chance(0.5));
      return forAWhile(
        scene,
        cut(world, (from, to) => from === source && deaf.includes(to)),
      );
    },
  },
  {
    name: 'lose replies, so that calls are sent twice',
    isMasked: true,
    async strike({ world }) {
      const isReply = (socket) => socket.local.host === MASTER && socket.remote.host !== 'observer';
      for (let losses = 0; losses < 5; losses++) {
        await world.when(
          world.network.watchers,
          oneOfNext(world, 3, isReply),
          ({ peer }) => peer.reset(),
          300,
        );
      }
    },
  },
  {
    name: 'delay and reorder messages',
    async strike({ world }) {
      const delayOf = () => (world.chance(0.05) ? world.random.next() ** 3 * SLOWEST_MESSAGE_MS : 0);
      await lasting(outage(world, 3000), world.network.obstruct(delayOf));
      await world.sleep(SLOWEST_MESSAGE_MS);
    },
  },
  {
    name: 'stall one socket',
    async strike(scene) {
      const { world } = scene;
      let stalled;
      const heal = world.network.obstruct((from, to) =>
        from === stalled?.local && to === stalled.remote ? Infinity : 0,
      );
      const hasStruck = await world.when(
        world.network.watchers,
        oneOfNext(world, 20),
        (socket) => (stalled = socket),
      );
      await forAWhile(scene, heal);
      return hasStruck;
    },
  },
];
