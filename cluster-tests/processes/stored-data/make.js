// Adds this release's archives for stored-data.test.ts. Containers write them, so that they name no real machine or user.
// Usage: npm run build && .ci/docker-engine run node cluster-tests/processes/stored-data/make.js
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { create } from 'tar';
import { openFileSystems } from 'tusker';
import { startCluster } from 'tusker/testing';

process.env.HADOOP_USER_NAME = 'hadoop';
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { version } = JSON.parse(readFileSync(here('../../../package.json')));

const FILL = `
  hadoop fs -mkdir -p /kept/目录 /limited
  yes 'to be or not to be' | head -n 60000 | hadoop fs -D dfs.blocksize=1m -put - /kept/text
  echo 'in the image' | hadoop fs -put - /kept/appended
  echo gone | hadoop fs -put - /kept/deleted
  hadoop fs -chown ann:staff /kept/text; hadoop fs -chmod 640 /kept/text
  hdfs dfsadmin -setQuota 1 /limited
  hdfs dfsadmin -safemode enter; hdfs dfsadmin -saveNamespace; hdfs dfsadmin -safemode leave
  echo 'in the edits' | hadoop fs -appendToFile - /kept/appended
  hadoop fs -mv /kept/appended /kept/目录/renamed
  hadoop fs -rm -skipTrash /kept/deleted
  hdfs dfsadmin -rollEdits
  tusker example wordcount /kept/text /counts
  hadoop fs -rm -f -skipTrash '.staging/runtime-*'`;

// Tusker's own code, which a YARN job brings, has left the disk, and the containers' logs are in HDFS.
const UNTIL_SETTLED = `while grep -rq process.argv /data/dfs/data || ls /data/yarn/logs/*.owner; do sleep 0.1; done`;

for (const framework of ['yarn', 'classic']) {
  const settings = { 'tusker.cluster.owner': 'hadoop' };
  const image = process.env.TUSKER_IMAGE;
  const cluster = await startCluster({ driver: 'containers', image, workers: 1, framework, settings });
  const { code, stderr } = await cluster.runOnMaster(['bash', '-ec', FILL]);
  if (code !== 0) throw new Error(stderr);
  const { fs } = await openFileSystems(cluster.conf).resolve('/');
  const writer = (await fs.create('/kept/open')).on('error', () => undefined);
  writer.write('synced, never closed\n');
  await writer.hsync();

  const daemons = await cluster.daemons();
  for (const { container } of daemons.filter(({ host }) => host === 'user1.storm'))
    execFileSync('docker', ['exec', container, 'bash', '-c', UNTIL_SETTLED], { stdio: 'ignore' });
  await cluster.chaos.kill('all');
  for (const { host, container, dataDir } of daemons.filter((each) => each.dataDir !== '/data')) {
    const parent = dirname(join(cluster.dir, 'nodes', host, dataDir.replace('/data/', '')));
    mkdirSync(parent, { recursive: true });
    execFileSync('docker', ['cp', `${container}:${dataDir}`, parent]);
  }
  // What workers cache for jobs is large, and is not kept from start to start.
  const filter = (path) => !/\/(yarn|mapred)\/local\b/.test(path);
  const file = here(`${version}-${framework}.tar.gz`);
  await create({ file, cwd: cluster.dir, gzip: { level: 9 }, portable: true, filter }, ['nodes']);
  await cluster.stop();
}
process.exit();
