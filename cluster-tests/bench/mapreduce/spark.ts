import { mkdtempSync, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { python, sparkHome } from '../../interop/support/peers.ts';
import { converse, run } from '../../interop/support/programs.ts';
import type { Bench } from '../bench.ts';
import { STORAGE } from '../clusters/cluster.ts';
import { JVM_FLAGS } from '../clusters/java.ts';
import { PROGRAMS } from './programs.ts';

export const SPARK_APIS = ['SQL', 'RDD'];

const SETTINGS = {
  'spark.master': `local[${availableParallelism()}]`,
  'spark.driver.memory': '6g',
  'spark.driver.extraJavaOptions': JVM_FLAGS.join(' '),
  'spark.driver.host': '127.0.0.1',
  'spark.ui.enabled': false,
  'spark.log.level': 'WARN',
  'spark.serializer': 'org.apache.spark.serializer.KryoSerializer',
  'spark.hadoop.dfs.replication': STORAGE['dfs.replication'],
};

export function sourcesIn(folder: string): string[] {
  return readdirSync(join(PROGRAMS, folder)).map((name) => join(PROGRAMS, folder, name));
}

export async function packJar(classes: string): Promise<string> {
  await run('jar', ['--create', '--file', `${classes}.jar`, '-C', classes, '.']);
  return `${classes}.jar`;
}

/** The running session. It takes the requests that Session.java describes. */
export function sparkSession(bench: Bench): Promise<(...request: unknown[]) => Promise<unknown>> {
  return bench.once('spark', async () => {
    const classes = mkdtempSync(join(bench.scratch, 'spark-'));
    await run('javac', [
      '-proc:none',
      '-cp',
      join(sparkHome(), 'jars/*'),
      '-d',
      classes,
      ...sourcesIn('spark'),
    ]);
    const settings = Object.entries({ ...SETTINGS, 'spark.local.dir': bench.scratch });
    const options = settings.flatMap(([key, value]) => ['--conf', `${key}=${value}`]);
    const session = converse(
      join(sparkHome(), 'bin/spark-submit'),
      [...options, '--class', 'Session', await packJar(classes)],
      {
        cwd: classes,
        env: { SPARK_HOME: sparkHome(), PYSPARK_PYTHON: python(), SPARK_LOCAL_IP: '127.0.0.1' },
      },
    );
    bench.atEnd(session.stop);
    return async (...request) => {
      // Spark prints lines of its own.
      let line = await session.ask(request.join(' '));
      while (line !== 'done') line = await session.nextLine();
    };
  });
}
