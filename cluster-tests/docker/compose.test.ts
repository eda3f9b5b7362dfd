/** One class's day on the shipped Compose file. The tests run in order, on one cluster. */
import { randomBytes } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { answer, button, card, link, textOf, useBrowser } from '../console/support/browser.ts';
import { hadoopClasspath, python } from '../interop/support/peers.ts';
import { runCommand, succeed } from '../support/cluster.ts';
import { shippedLabs, solveLab } from '../support/labs.ts';
import { composeProject, docker, supportFile } from './support/docker.ts';
import { withPublishedPortsOnly } from './support/published-ports-only.ts';

const project = composeProject();
const { compose, on, tryOn } = project;
const shared = (name) => join(project.dir, 'shared', name);
const data = randomBytes(3 << 20);
const open = useBrowser();
let ports;

beforeAll(async () => {
  ports = await project.movePorts();
  await project.up();
});
afterAll(project.remove);

/** Counts the blocks, images and edits in reach, also through the other processes of the host. */
async function expectTasksSeeNoStorage({ dir, on }, master, worker) {
  const search = `find /data /proc/*/root/data /proc/*/fd/ -name 'blk_*' -o -name 'fsimage_*' -o -lname '*/dfs/*' 2>/dev/null | wc -l`;
  writeFileSync(join(dir, 'shared/search.sh'), `#!/bin/sh\n${search}\n`);
  const job = `
    echo line | hadoop fs -put - one-line
    mapred streaming -D mapreduce.job.maps=1 -files shared/search.sh -input one-line -output seen \\
      -mapper 'sh search.sh' -numReduceTasks 0 >&2
    hadoop fs -cat 'seen/part-*'`;
  expect(await on(master, job)).toBe('0\t\n');
  expect(Number(await on(worker, `set +o pipefail; ${search}`))).toBeGreaterThan(0);
}

test('healthy means writable with both workers, and the host shares a folder with the shell', async () => {
  writeFileSync(shared('data'), data);
  await on(
    'cj',
    'hadoop fs -D dfs.blocksize=1m -put shared/data /data; hdfs dfsadmin -report >shared/report',
  );
  expect(readFileSync(shared('report'), 'utf8')).toContain('Live datanodes (2)');
  expect(await on('user2', "find /data -name 'blk_*.meta' | wc -l")).toBe('3\n');
});

test('nothing runs as root or holds the Docker socket, and every port is on loopback', async () => {
  const containers = JSON.parse(
    await succeed(docker(['inspect', ...(await compose('ps', '-q')).trim().split('\n')])),
  );
  expect(new Set(containers.map(({ Config }) => Config.User))).toEqual(new Set(['hadoop', 'yarn']));
  const folders = containers.flatMap(({ Mounts }) => Mounts.filter(({ Type }) => Type === 'bind'));
  expect(new Set(folders.map(({ Source }) => relative(project.dir, Source)))).toEqual(
    new Set(['conf', 'shared']),
  );
  const bindings = containers.flatMap(({ HostConfig }) =>
    Object.values(HostConfig.PortBindings ?? {}).flat(),
  );
  expect(new Set(bindings.map(({ HostIp }) => HostIp))).toEqual(new Set(['127.0.0.1']));
});

test("the tutorial's web ports answer on the host", async () => {
  for (const port of [50070, 9870, 50090, 50030, 50060, 8088]) {
    expect(await (await fetch(`http://localhost:${ports[port]}/`)).text()).toContain('<title>');
  }
});

test("the tutorial's commands work, or say what to type instead", async () => {
  await on(
    'cj',
    'java -version; javac -version; hadoop namenode -format; start-all.sh; start-dfs.sh; start-yarn.sh',
  );
  await on('cj', `PAGES='cj.storm:50070 cj.storm:50090 cj.storm:8088'\n${supportFile('tutorial.sh')}`);
  expect(await on('user1', 'hadoop-daemon.sh start datanode; jps')).toMatch(/ DataNode\n/);
  expect(await tryOn('cj', 'stop-all.sh')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^.*docker compose stop\n$/),
  });
  expect((await tryOn('cj', 'hadoop-daemon.sh stop datanode user2')).stderr).toContain(
    'stop user2-datanode\n',
  );
  expect(await compose('logs', 'cj-namenode')).toContain('INFO NameNode');
});

test('Streaming finds python and python3 on the workers', async () => {
  const script = `
    hadoop jar $HADOOP_HOME/share/hadoop/tools/lib/hadoop-streaming-*.jar -input /dl -output /lines \\
      -mapper 'python -c "for line in open(0): print(1)"' -reducer 'python3 -c "print(len(list(open(0))))"' >&2
    hadoop fs -cat '/lines/part-*'`;
  expect(await on('cj', script)).toBe('3\t\n');
});

test("the host's browser uses the console through one moved port", async () => {
  const page = await open(`http://localhost:${ports[8088]}`);
  await page.locator('tbody .name').first().click();
  await textOf(card(page, 'Logs').locator('pre')).toContain('LogType:');
  await link(page, 'Inside').click();
  await card(page, 'Splits').getByRole('link').first().click();
  await textOf(card(page, 'Contents').locator('pre')).not.toBe('');

  await link(page, 'Cluster').click();
  await button(page, 'Pause the DataNode on user2.storm').click();
  await answer(page, await on('cj', 'tusker chaos token'));
  await button(page, 'Revive the DataNode on user2.storm').click();
  await button(page, 'Pause the DataNode on user2.storm').waitFor();
  await textOf(page.locator('h1')).toBe('HDFS is healthy');
});

test('a task sees no block file, though the shell of its host does', async () => {
  await expectTasksSeeNoStorage(project, 'cj', 'user1');
});

test('stock clients on the host move data through the moved ports alone, under any login name', async () => {
  const script = `
    echo '<configuration/>' >core-site.xml
    shell() { java -XX:TieredStopAtLevel=1 -cp ".:$JARS" org.apache.hadoop.fs.FsShell -fs $HDFS "$@"; }
    shell -D dfs.blocksize=1m -put data java
    shell -D dfs.client.use.datanode.hostname=true -get java got; cmp got data
    ./go-client localhost:$PORT hadoop data
    curl -fsSL -T data "$WEB/user/visitor/curl?op=CREATE&user.name=visitor"
    curl -fsSL "$WEB/user/visitor/java?op=OPEN" | cmp - data
    "$PYTHON" -c "
import hdfs_native, os
client = hdfs_native.Client(os.environ['HDFS'])
with client.create('/user/visitor/native') as file: file.write(client.read('/user/visitor/curl').read())"`;
  const cwd = join(import.meta.dirname, '../interop/hdfs-clients/go');
  await succeed(runCommand(['go', 'build', '-buildvcs=false', '-o', shared('go-client'), '.'], { cwd }));
  const env = {
    HADOOP_USER_NAME: 'visitor',
    PORT: String(ports[9000]),
    HDFS: `hdfs://localhost:${ports[9000]}`,
    WEB: `http://localhost:${ports[50070]}/webhdfs/v1`,
    JARS: hadoopClasspath(),
    PYTHON: python(),
  };
  await succeed(
    withPublishedPortsOnly(Object.values(ports), ['bash', '-euo', 'pipefail', '-c', script], {
      env,
      cwd: shared(''),
    }),
  );
  await on(
    'cj',
    'for name in java curl native; do hadoop fs -cat /user/visitor/$name | cmp - shared/data; done; hadoop fs -cat "/go/*" | cmp - shared/data',
  );
});

test('clients inside the network are sent to the true names', async () => {
  const redirect =
    "curl -sS -o /dev/null -w '%{redirect_url}' 'http://cj.storm:9870/webhdfs/v1/data?op=OPEN'";
  expect(await on('user1', redirect)).toMatch(/^http:\/\/user[12]\.storm:9864\//);
});

test('a second cluster runs beside it, from other host lists, with a JobTracker', async () => {
  const other = composeProject();
  onTestFinished(other.remove);
  writeFileSync(join(other.dir, 'conf/masters'), 'solo.lab\r\n');
  writeFileSync(join(other.dir, 'conf/slaves'), '#localhost\r\nsolo.lab\r\n');
  await other.tusker('compose', '--framework', 'classic');
  const otherPorts = await other.movePorts();
  await other.up();
  const script = `echo b a b | hadoop fs -put - in; tusker example wordcount in out >&2; hadoop fs -cat 'out/part-*'`;
  expect(await other.on('solo', script)).toBe('a\t1\nb\t2\n');
  expect(await (await fetch(`http://localhost:${otherPorts[50030]}/`)).text()).toContain('JobTracker');
  await expectTasksSeeNoStorage(other, 'solo', 'solo');
  expect((await other.tryOn('solo', 'hadoop fs -test -e /data')).code).toBe(1);
});

test.each(shippedLabs())("the lab $name can be solved in the student's shell", ({ name, path }) => {
  cpSync(join(path, 'solution'), shared(`${name}-solution`), { recursive: true });
  const addWorker = () => project.tusker('compose', 'add-worker');
  const shell = (script) => tryOn('cj', script);
  return solveLab(name, shell, `~/shared/${name}-solution`, name === 'kill-datanode' ? addWorker : undefined);
});

test('a node that is killed from the host stays dead until the next up', async () => {
  await compose('kill', 'user1');
  await on('cj', 'tusker chaos wait dead user1; hadoop fs -cat /data | cmp - shared/data');
  await project.up();
  expect(await on('cj', 'hdfs dfsadmin -report')).toContain('Live datanodes (3)');
});

test('the data outlives a killed NameNode, a stop, and a down with the workers started first', async () => {
  const check = () =>
    on('cj', 'hadoop fs -cat /data | cmp - shared/data; date | hadoop fs -put -f - /still-writable');
  await compose('kill', 'cj-namenode');
  await project.up();
  await check();
  await compose('stop');
  await project.up();
  await check();
  await compose('down');
  await compose('up', '--detach', 'user2-datanode', 'user3-datanode');
  await project.up();
  await check();
  expect(await on('cj', 'ls')).toContain('first-cluster');
});
