import { createHash } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { QUICK_JVM } from '../../../services/cli/java/job-defaults.ts';
import { seededRandom } from '../../../services/common/platform/random.ts';
import { currentUser } from '../../../services/common/user.ts';
import { succeed, useCluster } from '../../support/cluster.ts';
import { compileJava, javaHome, runJava } from '../support/java.ts';
import { hadoopJarDirectory, libhdfsDirectory, python, sparkHome } from '../support/peers.ts';
import { run, scratchDirectory } from '../support/programs.ts';

const here = (name) => join(import.meta.dirname, name);
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

const cluster = useCluster({ framework: 'none', settings: { 'dfs.blocksize': '1m' } });

/** Several blocks, with an append that starts in the middle of a checksum chunk. */
const data = seededRandom(1).bytes(3 * 1024 * 1024 + 12_345);
const source = join(scratchDirectory(), 'source');
writeFileSync(source, data);

function runPython(client) {
  const jars = readdirSync(hadoopJarDirectory()).map((jar) => join(hadoopJarDirectory(), jar));
  const env = {
    ARROW_LIBHDFS_DIR: libhdfsDirectory(),
    CLASSPATH: jars.join(delimiter),
    JAVA_HOME: javaHome(),
  };
  return run(
    python(),
    [here('python_clients.py'), client, cluster.hdfs, cluster.web, currentUser(), source],
    { env },
  );
}

async function runJavaClient(uri, directory) {
  return runJava('JavaClient', [uri, `/${directory}`, source], {
    classpath: [await compileJava(here('JavaClient.java'))],
  });
}

test.each([
  ['java', (name) => runJavaClient(cluster.hdfs, name)],
  ['java-webhdfs', (name) => runJavaClient(cluster.web.replace('http', 'webhdfs'), name)],
  [
    'go',
    () => run('go', ['run', '.', new URL(cluster.hdfs).host, currentUser(), source], { cwd: here('go') }),
  ],
  ['pyarrow', runPython],
  ['hdfs-native', runPython],
  ['hdfscli', runPython],
  ['fsspec', runPython],
])('%s writes, appends, reads, lists, renames and deletes', async (name, runClient) => {
  // A JVM inside Python logs to standard output.
  const report = (await runClient(name)).stdout.trim().split('\n').at(-1);
  expect(JSON.parse(report)).toEqual({
    sizes: { '大象 1': data.length },
    sha256FromByte777: sha256(data.subarray(777)),
  });
  expect(await succeed(cluster.run(['hdfs', 'fsck', `/${name}`]))).toContain('is HEALTHY');
});

test('Spark writes and reads Parquet and text', async () => {
  const settings = [
    'spark.ui.enabled=false',
    `spark.driver.extraJavaOptions=${QUICK_JVM.join(' ')}`,
    'spark.driver.host=127.0.0.1',
    'spark.hadoop.dfs.replication=2',
  ];
  const { stdout } = await run(
    join(sparkHome(), 'bin/spark-submit'),
    [
      '--master',
      'local[2]',
      ...settings.flatMap((each) => ['--conf', each]),
      here('spark_files.py'),
      `${cluster.hdfs}/spark`,
    ],
    {
      cwd: scratchDirectory(),
      env: { SPARK_HOME: sparkHome(), PYSPARK_PYTHON: python(), SPARK_LOCAL_IP: '127.0.0.1' },
    },
  );
  const countAndSum = [200_000, (199_999 * 200_000) / 2];
  expect(JSON.parse(stdout)).toEqual([countAndSum, countAndSum]);
});
