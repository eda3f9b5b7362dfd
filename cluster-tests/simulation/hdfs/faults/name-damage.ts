import { replicasOn } from '../checkers/replicas.ts';
import { DECAY, spoil } from './decay.ts';
import { putFile } from './replica-damage.ts';

const BATCH_MAGIC = Buffer.from([0xff, 0x54, 0x45]);

const storedFiles = ({ namenode }, directory, pattern) =>
  namenode.machine.disk.tree.files(directory).filter(({ name }) => pattern.test(name));

/** The NameNode must either start with nothing lost, or refuse until the file is restored. */
async function startOnDamage({ world, hdfs }, pattern, decays, refusal) {
  const { namenode, nameDirectories } = hdfs;
  namenode.kill();
  const damaged = world.pick(storedFiles(hdfs, world.pick(nameDirectories), pattern));
  const restore = spoil(namenode, damaged, world.pick(decays));
  namenode.expectedComplaint = nameDirectories.length === 1 ? refusal : undefined;
  await namenode.start();
  namenode.expectedComplaint = undefined;
  if (!namenode.isRunning) restore();
}

/** Damage to the last batch cannot be told from a torn write. */
function flipMidLog(world, bytes) {
  return DECAY.flip(world, bytes, world.between(0, Math.max(0, bytes.lastIndexOf(BATCH_MAGIC) - 1)));
}

async function saveNamespace({ observer: { fs } }) {
  await fs.namenode.setSafeMode({ action: 'ENTER' });
  await fs.namenode.saveNamespace({});
  await fs.namenode.setSafeMode({ action: 'LEAVE' });
}

/** Runs the NameNode for a while on other metadata, or on none. No replica may go meanwhile. */
async function withWrongMetadata({ world, hdfs }, wrong, check) {
  const { namenode, datanodes } = hdfs;
  const { tree } = namenode.machine.disk;
  const replicaCount = () => datanodes.reduce((sum, daemon) => sum + replicasOn(daemon).size, 0);
  const before = replicaCount();
  namenode.kill();
  const right = tree.get('/storage');
  tree.plant('/storage', wrong);
  await namenode.start();
  await world.sleep(5000);
  await check();
  if (replicaCount() < before) world.fail('Replicas were removed on the word of the wrong metadata');
  namenode.kill();
  tree.plant('/storage', right);
}

export const NAME_DAMAGE = [
  {
    name: 'damage the edits, or remove a segment',
    evidence: /is damaged at offset|are missing from/,
    async strike(scene) {
      await putFile(scene);
      await startOnDamage(
        scene,
        /^edits_[\w-]+$/,
        [flipMidLog, DECAY.remove],
        /is damaged at offset|are missing from/,
      );
    },
  },
  {
    name: 'corrupt or cut an image',
    evidence: /does not match its .md5/,
    async strike(scene) {
      const isOnly = scene.world.chance(0.3);
      if (!isOnly) await saveNamespace(scene);
      await putFile(scene);
      await startOnDamage(
        scene,
        /^fsimage_\d+$/,
        [DECAY.flip, DECAY.cut],
        isOnly ? /no usable fsimage/ : undefined,
      );
    },
  },
  {
    name: "lose the NameNode's volume",
    evidence: /Incompatible clusterIDs/,
    async strike(scene) {
      const { world, hdfs } = scene;
      for (const daemon of hdfs.datanodes) daemon.expectedComplaint = /Incompatible clusterIDs/;
      await withWrongMetadata(scene, undefined, () => {
        if (hdfs.datanodes.some(({ isRunning }) => isRunning))
          world.fail('A DataNode joined another cluster');
      });
    },
  },
  {
    name: 'restore the NameNode from old metadata',
    evidence: /newer than this namespace/,
    async strike(scene) {
      const { world, hdfs, observer } = scene;
      const old = hdfs.namenode.machine.disk.tree.get('/storage').copy();
      await putFile(scene);
      await withWrongMetadata(scene, old, async () => {
        const { result: isOn } = await observer.fs.namenode.setSafeMode({ action: 'LEAVE' });
        if (!isOn) world.fail('Safe mode ended on old metadata without being forced');
      });
    },
  },
];
