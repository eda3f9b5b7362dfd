import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { QUICK_JVM } from '../../services/cli/java/job-defaults.ts';
import { jobOf } from '../../services/yarn/protocol/index.ts';
import { isAlive } from '../../services/yarn/test-support/processes.ts';
import { firstView } from '../console/support/watch.ts';
import { succeed, tusker, useCluster } from '../support/cluster.ts';
import { python, sparkHome } from './support/peers.ts';
import { scratchDirectory } from './support/programs.ts';

const SOURCES = join(import.meta.dirname, 'java-jobs');
const SLOWLY = { timeout: 240_000, interval: 100 };
const WORD_COUNTS = ['hadoop\t1\nhate\t1\njava\t1\nlike\t3\npython\t1\nscala\t1\n', 'I\t4\n'];
const LENGTH_COUNTS = '1\t4\n4\t5\n5\t1\n6\t2\n';

const QUICK = QUICK_JVM.join(' ');

const work = scratchDirectory();
vi.stubEnv('TUSKER_JAVA_DIR', join(work, 'java'));
const cluster = useCluster({
  framework: 'yarn',
  settings: { 'mapreduce.map.java.opts': QUICK, 'mapreduce.reduce.java.opts': QUICK },
});

const sh = (script, env = {}) => succeed(cluster.run(['bash', '-ec', script], { cwd: work, env }));
const cat = (path) => sh(`hadoop fs -cat '${path}'`);
const hadoopJar = (args, env = {}) => cluster.run(['hadoop', 'jar', 'jobs.jar', ...args], { cwd: work, env });
const jobIdIn = (output) => /job_\d+_\d+/.exec(output)[0];

async function runJob(args, env) {
  const { code, stderr } = await hadoopJar(args, env);
  expect(code, stderr).toBe(0);
  return stderr;
}

/** Starts WordCount with maps that wait at a gate. */
function gatedJob(output) {
  const gate = scratchDirectory();
  const settings = [
    '-Dmapreduce.job.map.class=Mappers$Gated',
    `-Dtest.gate=${gate}`,
    '-Dmapreduce.map.speculative=false',
  ];
  const maps = () =>
    readdirSync(gate)
      .map((name) => name.split('@'))
      .map(([pid, node]) => ({ pid: Number(pid), node }));
  return {
    result: hadoopJar(['WordCount', ...settings, '/in', output]),
    open: () => writeFileSync(join(gate, 'open'), ''),
    /** Waits until so many map attempts have ever begun. */
    async maps(count) {
      await expect.poll(() => maps().length, SLOWLY).toBeGreaterThanOrEqual(count);
      return maps();
    },
  };
}

async function runningMaster() {
  const api = `http://${cluster.conf.get('yarn.resourcemanager.webapp.address')}/ws/v1/cluster`;
  const get = async (path) => (await fetch(api + path)).json();
  const [{ id }] = (await get('/apps?states=RUNNING')).apps.app;
  const { containerId, nodeId } = (await get(`/apps/${id}/appattempts`)).appAttempts.appAttempt.at(-1);
  const processes = execFileSync('ps', ['-Aww', '-o', 'pid=,args='], { encoding: 'utf8' }).split('\n');
  const pid = parseInt(processes.find((line) => /^ *\d+ \S*java /.test(line) && line.includes(containerId)));
  return { id, pid, node: (await get(`/nodes/${nodeId}`)).node.nodeHostName };
}

beforeAll(async () => {
  const withoutJars = await tusker(['hadoop', 'classpath']);
  expect(withoutJars).toMatchObject({ code: 1, stderr: expect.stringContaining('Run "tusker java setup"') });
  await sh(`
    tusker java setup
    javac -cp $(hadoop classpath) -d classes ${SOURCES}/*.java
    jar cf jobs.jar -C classes .
    mkdir in
    printf 'I like java\nI like scala\n' >in/a
    printf 'I like python\nI hate hadoop\n' >in/b
    printf '%s\n' 'A 1 r1994' 'B 2 r1995' 'C 1 r1998' 'B 1 r1992' 'A 3 r1994' 'C 2 r1992' 'A 2 r1995' 'C 3 r1996' 'B 3 r1998' >rows
    echo like=mag >verbs.txt
    echo I=Ich >pronouns.txt
    tar czf more.tgz pronouns.txt
    hadoop fs -put in rows verbs.txt more.tgz /`);
});

describe('hadoop jar', () => {
  let succeeded;
  let failed;

  it('runs WordCount with its own partitioner on both workers, for a user who is not the superuser', async () => {
    const output = await runJob(
      [
        'WordCount',
        '-Dmapreduce.map.speculative=false',
        '-Dmapreduce.reduce.speculative=false',
        '/in',
        'counts',
      ],
      { HADOOP_USER_NAME: 'student' },
    );
    expect([
      await cat('/user/student/counts/part-r-00000'),
      await cat('/user/student/counts/part-r-00001'),
    ]).toEqual(WORD_COUNTS);
    for (const counter of [
      'Map input records=4',
      'Reduce output records=7',
      'Launched map tasks=2',
      'WORDS=12',
    ]) {
      expect(output).toContain(`\t${counter}\n`);
    }
    succeeded = jobIdIn(output);
    const logs = await sh(`yarn logs -applicationId ${succeeded} -log_files syslog`);
    expect(new Set(logs.match(/(?<=^Container: \w+ on )\S+/gm))).toEqual(
      new Set(['user1.storm', 'user2.storm']),
    );
    const { attempts, totals } = await firstView(cluster.web, 'job', { id: succeeded });
    expect(totals.MAP_INPUT_RECORDS).toBe(4);
    expect(attempts.map(({ kind }) => kind)).toEqual(['map', 'map', 'reduce', 'reduce']);
  });

  it.concurrent('runs a secondary sort', async () => {
    await runJob(['SecondarySort', '/rows', '/sorted']);
    expect(await cat('/sorted/part-r-00000')).toBe(
      'C\t(1,r1998) (2,r1992) (3,r1996)\nB\t(1,r1992) (2,r1995) (3,r1998)\nA\t(1,r1994) (2,r1995) (3,r1994)\n',
    );
  });

  it.concurrent('runs a job on the old API', async () => {
    expect(await runJob(['OldApiLengths', '/in', '/lengths'])).toContain('Combine input records=12');
    expect(await cat('/lengths/part-00000')).toBe(LENGTH_COUNTS);
  });

  it.concurrent('gives tasks the files and archives of the DistributedCache', async () => {
    await runJob(['Translate', '/in/a', '/german', '/verbs.txt', '/more.tgz']);
    expect(await cat('/german/part-m-00000')).toBe('Ich mag java\nIch mag scala\n');
  });

  it.concurrent("exits non-zero with the student's stack trace", async () => {
    const settings = ['-Dmapreduce.job.map.class=Mappers$Broken', '-Dmapreduce.map.maxattempts=2'];
    const { code, stderr } = await hadoopJar(['WordCount', ...settings, '/in/a', '/broken']);
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /NumberFormatException: For input string: "I like java"[^]*Broken.map\(Mappers.java:12\)/,
    );
    failed = jobIdIn(stderr);
  });

  it('learns from the history server how jobs ended, after their masters have gone', async () => {
    const { stdout, stderr } = await hadoopJar(['PrintJob', succeeded, failed, 'job_1_0001']);
    expect(stdout, stderr).toBe(
      `${succeeded} SUCCEEDED with 2 maps\n${failed} FAILED with 1 maps\njob_1_0001 is unknown\n`,
    );
    expect(stderr).toMatch(/Redirecting to job history server[^]*Map input records=4[^]*WORDS=12/);
    expect(stderr).toMatch(/Broken.map\(Mappers.java:12\)[^]*failed with state FAILED due to: Task failed/);
  });

  it('shows the counters of a Java job to mapred job', async () => {
    expect(await sh(`mapred job -status ${succeeded}`)).toMatch(/maps: 2\n[^]*SUCCEEDED[^]*\tWORDS=12\n/);
  });
});

describe('a Java job', () => {
  it('leaves no process behind when it is killed', async () => {
    const job = gatedJob('/killed');
    const maps = await job.maps(2);
    const master = await runningMaster();
    expect(await sh(`mapred job -status ${jobOf(master.id)}`)).toMatch(
      /maps: 2\n[^]*RUNNING[^]*Launched map tasks=2/,
    );
    await sh(`mapred job -kill ${jobOf(master.id)}`);
    await expect.poll(() => [master, ...maps].filter(({ pid }) => isAlive(pid)), SLOWLY).toEqual([]);
    expect(await job.result).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('failed with state KILLED'),
    });
  });

  it('survives kill -9 of its ApplicationMaster, of the ResourceManager and of a NodeManager', async () => {
    const job = gatedJob('/survived');
    await job.maps(2);
    process.kill((await runningMaster()).pid, 'SIGKILL');
    const maps = await job.maps(4);
    const master = await runningMaster();
    await cluster.kill('resourcemanager');
    await cluster.restart('resourcemanager');
    await expect.poll(runningMaster, SLOWLY).toEqual(master);
    const other = maps.find(({ pid, node }) => node !== master.node && isAlive(pid));
    await cluster.kill('nodemanager', other.node);
    await expect.poll(() => isAlive(other.pid), SLOWLY).toBe(false);
    job.open();
    const { code, stderr } = await job.result;
    expect(code, stderr).toBe(0);
    expect(stderr).toContain('WORDS=12');
    expect(await cat('/survived/part-*')).toBe(WORD_COUNTS.join(''));
    await cluster.start();
  });
});

describe('spark-submit --master yarn', () => {
  beforeAll(() =>
    sh(
      `jar c0Mf spark.zip -C ${sparkHome()}/jars . && hadoop fs -D dfs.replication=1 -put spark.zip / && rm spark.zip`,
    ),
  );

  it.each(['client', 'cluster'])('shuffles and writes to HDFS in %s mode', async (mode) => {
    const settings = {
      ...(mode === 'client'
        ? { 'spark.yarn.archive': 'hdfs:///spark.zip' }
        : { 'spark.yarn.jars': `local:${sparkHome()}/jars/*` }),
      'spark.pyspark.python': python(),
      'spark.ui.enabled': false,
      'spark.driver.extraJavaOptions': QUICK,
      'spark.executor.extraJavaOptions': QUICK,
      'spark.yarn.am.extraJavaOptions': QUICK,
    };
    const flags = Object.entries(settings).map(([key, value]) => `--conf '${key}=${value}'`);
    await sh(
      `$SPARK_HOME/bin/spark-submit --master yarn --deploy-mode ${mode} ${flags.join(' ')} ${SOURCES}/word_lengths.py /in /spark-${mode}`,
      {
        SPARK_HOME: sparkHome(),
        SPARK_LOCAL_IP: '127.0.0.1',
      },
    );
    expect(await sh(`hadoop fs -cat '/spark-${mode}/part-*' | sort`)).toBe(LENGTH_COUNTS);
    const { id } = (await firstView(cluster.web, 'compute')).applications.find(
      ({ type }) => type === 'SPARK',
    );
    expect((await firstView(cluster.web, 'job', { id })).application.type).toBe('SPARK');
    expect(await firstView(cluster.web, 'containers', { id })).not.toEqual([]);
  });
});
