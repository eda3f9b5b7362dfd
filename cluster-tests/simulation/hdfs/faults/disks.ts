import { lasting, oneOfNext, outage } from '../../world/inject.ts';
import { systemError } from '../../world/stored-tree.ts';

function failOnce(world, { machine }, matches) {
  return world.when(machine.disk.watchers, oneOfNext(world, 3, matches), (_, path) => {
    throw systemError('EIO', path);
  });
}

const failOnDataNode = (what, matches) => ({
  name: `fail a DataNode's ${what}`,
  isMasked: true,
  strike: ({ world, hdfs }) => failOnce(world, world.pick(hdfs.datanodes), matches),
});

/** The NameNode stops, and an operator starts it again. */
async function restartAfter(failure, { world, hdfs: { namenode } }) {
  const hasStruck = await failure;
  await world.sleep(300);
  await namenode.start();
  return hasStruck;
}

export const DISK_FAULTS = [
  failOnDataNode('write', (operation) => operation === 'write'),
  failOnDataNode('sync', (operation) => operation.startsWith('sync')),
  failOnDataNode('rename', (operation) => operation === 'rename'),
  failOnDataNode('other disk operation', (operation) => !/^(write|sync|rename)/.test(operation)),
  {
    name: "fill a DataNode's disk",
    isMasked: true,
    evidence: /ENOSPC/,
    strike: ({ world, hdfs }) => lasting(outage(world, 8000), world.pick(hdfs.datanodes).machine.disk.fill()),
  },
  {
    name: "fail the NameNode's edit log",
    evidence: /Cannot write the edit log/,
    strike: (scene) =>
      restartAfter(
        failOnce(scene.world, scene.hdfs.namenode, (_, path) => path.includes('edits')),
        scene,
      ),
  },
  {
    name: "fail the NameNode's saving of an image",
    evidence: /No checkpoint for now: .*EIO/,
    async strike({ world, hdfs: { namenode, secondary } }) {
      await secondary.start();
      const hasStruck = await failOnce(world, namenode, (_, path) => /fsimage_\d+\.tmp/.test(path));
      await lasting(world.sleep(100), () => secondary.kill());
      return hasStruck;
    },
  },
  {
    name: "fill the NameNode's disk",
    evidence: /Resources are low/,
    async strike(scene) {
      const { world, hdfs } = scene;
      await lasting(world.sleep(5500), hdfs.namenode.machine.disk.fill(world.pick([0, 1e6, 1e6])));
      await hdfs.namenode.start();
    },
  },
];
