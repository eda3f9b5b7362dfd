/** The tutorial's installation, on three machines that have only Node and sshd. The tests run in order. */
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runCommand, succeed } from '../support/cluster.ts';
import { docker, supportFile, uniqueName } from './support/docker.ts';

const HOSTS = ['cj', 'user1', 'user2'];
const network = uniqueName();
const containerOf = (host) => `${network}-${host}`;

const tryOn = (host, script, user = 'hadoop') =>
  docker([
    'exec',
    '--user',
    user,
    containerOf(host),
    'bash',
    '-c',
    `source /etc/profile; cd; set -eo pipefail\n${script}`,
  ]);
const on = (...args) => succeed(tryOn(...args));
const daemonsOn = async (host) => (await on(host, 'jps')).match(/[A-Z]\w+/g).sort();

function writeSite(name, settings) {
  const properties = Object.entries(settings).map(
    ([key, value]) => `<property><name>${key}</name><value>${value}</value></property>`,
  );
  return `cat >$HADOOP_HOME/conf/${name} <<'END'\n<configuration>\n<!-- 配置 -->\n${properties.join('\n')}\n</configuration>\nEND\n`;
}

const CORE_SITE = {
  'hadoop.tmp.dir': '/home/hadoop/tmp',
  'fs.default.name': 'hdfs://cj.storm:9000',
  'fs.checkpoint.dir': '/home/hadoop/data1/namesecondary',
};

beforeAll(async () => {
  await succeed(docker(['network', 'create', '--internal', network]));
  const prepare = `
    groupadd hadoop; useradd -m -s /bin/bash -g hadoop hadoop; usermod -p '*' hadoop
    echo 'export HADOOP_INSTALL=/home/hadoop/hadoop-1.2.1
    export HADOOP_HOME=$HADOOP_INSTALL PATH=$PATH:$HADOOP_INSTALL/bin' >>/etc/profile`;
  for (const host of HOSTS) {
    const identity = ['--name', containerOf(host), '--hostname', host, '--network-alias', `${host}.storm`];
    await succeed(
      docker(['run', '--detach', '--init', '--network', network, ...identity, 'tusker-test-machine']),
    );
    await on(host, prepare, 'root');
  }
  const key = await on('cj', "mkdir .ssh; cd .ssh; ssh-keygen -q -t rsa -N '' -f id_rsa; cat id_rsa.pub");
  for (const host of HOSTS)
    await on(host, `mkdir -p .ssh; echo '${key}' >>.ssh/authorized_keys; chmod 700 .ssh`);

  const pack = `docker run --rm tusker:slim sh -c 'tusker install --conf-dir conf hadoop-1.2.1 >&2 && tar -cz hadoop-1.2.1'`;
  const upload = `docker exec -i ${containerOf('cj')} sh -c 'cat >/tmp/hadoop-1.2.1.tar.gz'`;
  await succeed(runCommand(['bash', '-o', 'pipefail', '-c', `${pack} | ${upload}`]));
  await on('cj', 'tar -zxvf /tmp/hadoop-1.2.1.tar.gz -C /home/hadoop/');
});

afterAll(async () => {
  await docker(['rm', '--force', ...HOSTS.map(containerOf)]);
  await docker(['network', 'rm', network]);
});

test('nothing listens on the network until the user asks for it', async () => {
  const hdfsSite = {
    'dfs.name.dir': '/home/hadoop/data1/hdfs/name',
    'dfs.data.dir': '/home/hadoop/data1/hdfs/data',
    'dfs.block.size': 8388608,
    'dfs.replication': 1,
    'dfs.permissions': false,
  };
  await on(
    'cj',
    `${writeSite('core-site.xml', CORE_SITE)}${writeSite('hdfs-site.xml', hdfsSite)}
    ${writeSite('mapred-site.xml', { 'mapred.job.tracker': 'cj.storm:9001' })}
    printf 'export JAVA_HOME=/usr/java\\r\\nexport HADOOP_LOG_DIR=\${HADOOP_HOME}/logs\\r\\n' >$HADOOP_HOME/conf/hadoop-env.sh
    printf '#localhost\\ncj.storm\\n' >$HADOOP_HOME/conf/masters
    printf '#localhost\\nuser1.storm\\nuser2.storm\\n' >$HADOOP_HOME/conf/slaves`,
  );
  expect(await tryOn('cj', 'start-all.sh')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('tusker.bind.host'),
  });
  expect(await daemonsOn('cj')).toEqual(['Jps']);
});

test('Hadoop 1: start-all.sh reaches the hosts in masters and slaves', async () => {
  await on(
    'cj',
    `${writeSite('core-site.xml', { ...CORE_SITE, 'tusker.bind.host': '0.0.0.0', 'tusker.allowed.clients': 'own-networks' })}
    ssh-keyscan user1.storm user2.storm >>.ssh/known_hosts
    scp -rp /home/hadoop/hadoop-1.2.1 hadoop@user1.storm:~
    scp -rp /home/hadoop/hadoop-1.2.1 hadoop@user2.storm:~
    hadoop namenode -format
    start-all.sh
    PAGES='cj.storm:50070 cj.storm:50090 cj.storm:50030 user1.storm:50060'
    ${supportFile('tutorial.sh')}`,
  );
  expect(await daemonsOn('cj')).toEqual(['JobTracker', 'Jps', 'NameNode', 'SecondaryNameNode']);
  expect(await daemonsOn('user2')).toEqual(['DataNode', 'Jps', 'TaskTracker']);
  expect(await on('cj', "hadoop fs -stat '%o %r' /counts/part-r-00000")).toBe('8388608 1\n');
});

test('hadoop-daemon.sh stops and starts one daemon, and keeps five old .out files', async () => {
  await on('user1', 'hadoop-daemon.sh stop tasktracker');
  expect(await daemonsOn('user1')).toEqual(['DataNode', 'Jps']);
  const again =
    'for _ in $(seq 7); do hadoop-daemon.sh stop tasktracker; hadoop-daemon.sh start tasktracker; done >&2';
  const names = await on('user1', `${again}; cd $HADOOP_HOME/logs; echo *tasktracker*`);
  expect(names.replaceAll('hadoop-hadoop-tasktracker-user1', '')).toBe(
    '.log .out .out.1 .out.2 .out.3 .out.4 .out.5\n',
  );
});

test('Hadoop 2: the same data under start-dfs.sh and start-yarn.sh', async () => {
  const yarnSite = {
    'yarn.resourcemanager.hostname': 'cj.storm',
    'yarn.nodemanager.aux-services': 'mapreduce_shuffle',
  };
  const output = await on(
    'cj',
    `stop-all.sh
    ${writeSite('mapred-site.xml', { 'mapreduce.framework.name': 'yarn' })}${writeSite('yarn-site.xml', yarnSite)}
    for host in user1 user2; do scp $HADOOP_HOME/conf/*.xml $host.storm:$HADOOP_HOME/conf/; done
    start-dfs.sh
    start-yarn.sh
    curl -fsS http://cj.storm:50070 http://cj.storm:8088
    tusker example wordcount /dl /again
    hadoop fs -cat /again/part-r-00000`,
  );
  expect(output).toContain('ABC\t3\nAED\t1\n');
  expect(await daemonsOn('user1')).toEqual(['DataNode', 'Jps', 'NodeManager']);
});

test('stop-all.sh stops what it can reach, and names the machine that it cannot', async () => {
  await on('user2', 'echo "DenyUsers hadoop" >>/etc/ssh/sshd_config; kill -HUP $(cat /run/sshd.pid)', 'root');
  expect(await tryOn('cj', 'stop-all.sh')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^user2\.storm: /),
  });
  for (const host of ['cj', 'user1']) expect(await daemonsOn(host)).toEqual(['Jps']);
});
