import { oneOfNext, outage } from '../../world/inject.ts';

const isChange = (operation) => !['read', 'stat', 'list', 'open'].includes(operation);

/** Acts just before one of the next few disk operations that match. */
const atDiskStep = (world, { machine }, act, matches = isChange, count = 10) =>
  world.when(machine.disk.watchers, oneOfNext(world, count, matches), act);

async function killAtDiskStep(world, daemon, downForMs, matches, count) {
  const hasStruck = await atDiskStep(world, daemon, () => daemon.kill(), matches, count);
  await outage(world, downForMs);
  await daemon.start();
  return hasStruck;
}

async function cutPower({ world, hdfs }, daemons, matches, count) {
  const cut = () => daemons.forEach(({ machine }) => machine.losePower());
  const hasStruck = await atDiskStep(world, world.pick(daemons), cut, matches, count);
  await outage(world, hdfs.longOutageMs);
  for (const { machine } of daemons) machine.restorePower();
  await Promise.all(daemons.map((daemon) => daemon.start()));
  return hasStruck;
}

const killWriter = ({ world, workload }) => {
  const writer = world.pick(workload.writers);
  const isOwn = oneOfNext(world, 12, (socket) => socket.process === writer);
  return world.when(world.network.watchers, isOwn, () => writer.kill());
};

/** Has the NameNode take every open file from its writer. */
async function recoverLeases({ observer }) {
  const open = (await observer.walk()).filter(({ openForWrite }) => openForWrite);
  await Promise.all(open.map(({ path }) => observer.fs.namenode.recoverLease({ path, clientName: 'admin' })));
}

export const CRASHES = [
  {
    name: 'kill a DataNode',
    isMasked: true,
    evidence: /goes on as/,
    strike: ({ world, hdfs }) => killAtDiskStep(world, world.pick(hdfs.datanodes), hdfs.longOutageMs),
  },
  {
    name: 'kill a DataNode mid-read',
    isMasked: true,
    strike: ({ world, hdfs }) =>
      killAtDiskStep(world, world.pick(hdfs.datanodes), 1000, (operation) => operation === 'read', 2),
  },
  {
    name: 'stop a DataNode',
    isMasked: true,
    async strike({ world, hdfs }) {
      const daemon = world.pick(hdfs.datanodes);
      await daemon.stop();
      await outage(world, 3000);
      await daemon.start();
    },
  },
  {
    name: 'a stale DataNode rejoins at a new address',
    evidence: /is dead/,
    async strike({ world, hdfs }) {
      const daemon = world.pick(hdfs.datanodes);
      daemon.kill();
      await world.sleep(hdfs.longOutageMs);
      daemon.conf.set('dfs.datanode.address', `0.0.0.0:${world.between(10_000, 20_000)}`);
      await daemon.start();
    },
  },
  { name: 'kill a writer', evidence: /^Recovered \/data/, strike: killWriter },
  {
    name: 'take the leases of live writers',
    evidence: /is not the lease owner|is not under construction|not open for writing/,
    strike: (scene) => Promise.allSettled([recoverLeases(scene)]),
  },
  {
    name: 'crash during a block recovery',
    evidence: /^Recovered blk/,
    async strike(scene) {
      const { world, hdfs } = scene;
      await killWriter(scene);
      const isOrder = (text) => /^Asked \w+ to recover/.test(text);
      const ordered = world.when(world.listeners, isOrder, () => {});
      await Promise.allSettled([recoverLeases(scene)]);
      return (await ordered) && killAtDiskStep(world, world.pick(hdfs.daemons), 8000, () => true, 12);
    },
  },
  {
    name: 'kill the NameNode',
    isMasked: true,
    strike: ({ world, hdfs }) => killAtDiskStep(world, hdfs.namenode, 5000),
  },
  {
    name: 'kill the NameNode during replay',
    async strike({ world, hdfs: { namenode } }) {
      namenode.kill();
      void namenode.start();
      return killAtDiskStep(world, namenode, 500, () => true, 45);
    },
  },
  {
    name: 'crash during a checkpoint',
    evidence: /^Checkpoint/,
    async strike(scene) {
      const { world, hdfs } = scene;
      const { namenode, secondary } = hdfs;
      const isStep = (operation, path) =>
        isChange(operation) && (operation !== 'sync' || path.endsWith('.tmp'));
      await secondary.start();
      await world.sleep(250);
      const hasStruck = await (world.chance(0.5)
        ? killAtDiskStep(world, namenode, 500, isStep, 50)
        : cutPower(scene, [namenode], isStep, 50));
      secondary.kill();
      return hasStruck;
    },
  },
  {
    name: 'tear the end of the edit log',
    evidence: /Dropped a torn/,
    strike: (scene) =>
      cutPower(
        scene,
        [scene.hdfs.namenode],
        (operation, path) => operation === 'sync' && /edits/.test(path),
        3,
      ),
  },
  {
    name: 'cut the power of one node',
    strike: (scene) => cutPower(scene, [scene.world.pick(scene.hdfs.daemons)]),
  },
  { name: 'cut the power of all nodes', strike: (scene) => cutPower(scene, scene.hdfs.daemons) },
  {
    name: 'start a second daemon on one directory',
    isMasked: true,
    evidence: /Cannot lock storage/,
    async strike({ world, hdfs }) {
      const first = world.pick(hdfs.daemons);
      if (!first.isRunning) return false;
      const second = hdfs.daemon(first.machine.host, 'second', first.launch);
      second.expectedComplaint = /Cannot lock storage/;
      // If the first is being restarted, either may be the one that is refused.
      first.expectedComplaint = second.expectedComplaint;
      await second.start();
      second.kill();
      return second.complaint !== undefined;
    },
  },
];
