import { finished } from 'node:stream/promises';
import { oneOfNext } from '../../world/inject.ts';
import { replicasOn } from '../checkers/replicas.ts';
import { BLOCK_SIZE, DATA_DIRECTORY } from '../cluster.ts';
import { newFile, writeSome } from '../workload/files.ts';
import { DECAY, spoil } from './decay.ts';

/** Only a packet's data is ever this long. */
const SHORTEST_PAYLOAD = 1000;
const FOUND = /corrupt replica|damaged replica|lacks its block or meta/;

/** Makes a closed file that ends inside a block. */
export async function putFile(scene) {
  const { world, observer } = scene;
  const file = newFile(scene);
  const writer = await file.creating(observer.fs.create(file.path));
  writeSome(world, file, writer, world.between(600, BLOCK_SIZE - 1));
  await file.syncing(finished(writer.end()));
  await observer.awaitHealing();
  return file;
}

async function replicasOf({ hdfs, observer }, { path }) {
  const [{ blocks }] = await observer.walk(path);
  return hdfs.datanodes.flatMap((daemon) => {
    const replica = replicasOn(daemon).get(blocks.at(-1).block.blockId);
    return replica ? [{ daemon, ...replica }] : [];
  });
}

async function restart(daemon) {
  daemon.kill();
  await daemon.start();
}

/** What may come upon a damaged replica before the scanner does. */
const ENCOUNTERS = [
  ({ observer }, file) => file.reading(observer.read(file.path)),
  ({ observer }, file) => observer.fs.setReplication(file.path, 4),
  (_scene, _file, daemon) => restart(daemon),
  async function append({ world, observer }, file) {
    const writer = await observer.fs.append(file.path);
    writeSome(world, file, writer);
    await file.syncing(finished(writer.end()));
  },
];

const damageOne = (name, part, decays) => ({
  name,
  evidence: FOUND,
  async strike(scene) {
    const { world } = scene;
    const file = await putFile(scene);
    const replica = world.pick(await replicasOf(scene, file));
    spoil(replica.daemon, replica[part], world.pick(decays));
    for (let count = 0; count < 2; count++) await world.pick(ENCOUNTERS)(scene, file, replica.daemon);
  },
});

export const REPLICA_DAMAGE = [
  damageOne('flip or zero a block', 'data', [DECAY.flip, DECAY.zero]),
  damageOne('cut, extend or remove a block', 'data', [DECAY.cut, DECAY.extend, DECAY.remove]),
  damageOne('corrupt, empty or remove a meta file', 'meta', [
    DECAY.flip,
    DECAY.cut,
    DECAY.empty,
    DECAY.remove,
  ]),
  {
    name: 'flip a bit in flight',
    isUnderLoad: true,
    isMasked: true,
    evidence: /Checksum error|corrupt replica/,
    strike({ world }) {
      const payloadAmong = (buffers) => buffers.findIndex(({ length }) => length >= SHORTEST_PAYLOAD);
      const isPacket = (_, buffers) => buffers.length > 2 && payloadAmong(buffers) >= 0;
      return world.when(world.network.watchers, oneOfNext(world, 4, isPacket), (_, buffers) => {
        const index = payloadAmong(buffers);
        buffers[index] = DECAY.flip(world, buffers[index]);
      });
    },
  },
  {
    name: 'damage every replica of a block',
    async strike(scene) {
      const { world, observer } = scene;
      const file = await putFile(scene);
      const replicas = await replicasOf(scene, file);
      for (const { daemon, data } of replicas) spoil(daemon, data, DECAY.flip);
      const error = await file.reading(observer.read(file.path)).catch((error) => error);
      if (!new RegExp(`blk_.*${file.path}`).test(error.message))
        world.fail(`A lost block gave: ${error.message}`);
      await world.sleep(3000);
      const { corrupt } = await observer.fs.namenode.listCorruptFileBlocks({ path: '/' });
      if (corrupt.paths.join() !== file.path) world.fail(`fsck names [${corrupt.paths}], not ${file.path}`);
      if ((await replicasOf(scene, file)).length < replicas.length)
        world.fail('A last, damaged replica is gone');
      await file.deleting(observer.fs.delete(file.path));
    },
  },
  {
    name: 'cut one open replica short',
    evidence: /^Recovered blk/,
    async strike(scene) {
      const { world, hdfs, observer } = scene;
      const file = newFile(scene);
      await world.machine('writer1').execute('client', async (process) => {
        const writer = await file.creating(hdfs.connect(process).create(file.path));
        for (let flushes = 0; flushes < 2; flushes++) {
          writeSome(world, file, writer, world.between(1, 2000));
          await file.flushing(writer.hflush());
        }
      }).ended;
      const { daemon, data } = world.pick(await replicasOf(scene, file));
      spoil(daemon, data, DECAY.cut);
      if (world.chance(0.5)) await restart(daemon);
      await observer.fs.namenode.recoverLease({ path: file.path, clientName: 'admin' });
    },
  },
  {
    name: 'wipe a DataNode',
    evidence: /new storage has taken its address/,
    async strike({ world, hdfs }) {
      const daemon = world.pick(hdfs.datanodes);
      daemon.kill();
      daemon.machine.disk.tree.plant(DATA_DIRECTORY, undefined);
      await daemon.start();
    },
  },
  {
    name: 'clone a DataNode',
    evidence: /was its data directory copied/,
    forbids: /registered from clone/,
    async strike({ world, hdfs }) {
      const clone = hdfs.dataNodeOn('clone');
      clone.machine.disk.tree.plant(
        '/storage',
        world.pick(hdfs.datanodes).machine.disk.tree.get('/storage').copy(),
      );
      await clone.start();
      clone.kill();
    },
  },
];
