// Each release adds its archives with stored-data/make.js, which says what they hold. None is ever changed or removed.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { extract } from 'tar';
import { expect, test } from 'vitest';
import { packageFile } from '../../services/common/package-files.ts';
import { ownCluster, succeed } from '../support/cluster.ts';

const DIRECTORY = packageFile('cluster-tests/processes/stored-data');
const ARCHIVES = readdirSync(DIRECTORY).filter((name) => name.endsWith('.tar.gz'));
const COUNTS = 'be\t120000\nnot\t60000\nor\t60000\nto\t120000\n';

test.each(ARCHIVES)('a cluster opens the data of %s', async (archive) => {
  const cluster = await ownCluster({
    workers: 1,
    framework: /-(\w+)\.tar/.exec(archive)[1],
    settings: {
      'tusker.cluster.owner': 'hadoop',
      'mapreduce.jobhistory.max-age-ms': -1,
      'yarn.log-aggregation.retain-seconds': -1,
    },
  });
  await cluster.chaos.kill('all');
  rmSync(join(cluster.dir, 'nodes'), { recursive: true });
  await extract({ file: join(DIRECTORY, archive), cwd: cluster.dir });
  await cluster.start();
  const env = { HADOOP_USER_NAME: 'hadoop' };
  const shell = (script) => succeed(cluster.run(['bash', '-ec', script], { env }));

  expect(await shell('hadoop fs -cat /kept/text')).toBe('to be or not to be\n'.repeat(60_000));
  expect(await shell('hadoop fs -cat /kept/目录/renamed /kept/open "/counts/part-*"')).toBe(
    `in the image\nin the edits\nsynced, never closed\n${COUNTS}`,
  );
  expect(await shell('hadoop fs -ls -C /kept')).toBe('/kept/open\n/kept/text\n/kept/目录\n');
  expect(await shell('hadoop fs -stat "%u %g %a %o" /kept/text')).toBe('ann staff 640 1048576\n');
  expect(await shell('hadoop fs -count -q /limited')).toMatch(/^ +1 +0 /);

  const [job] = /job_\d+_\d+(?=.*SUCCEEDED)/.exec(await shell('mapred job -list all'));
  expect(await shell(`mapred job -status ${job}`)).toContain('Map input records=60000');
  expect(await shell(`mapred job -history ${job}`)).toMatch(/_r_000000_0.*SUCCEEDED/);
  if (archive.includes('yarn'))
    expect(await shell(`yarn logs -applicationId ${job.replace('job', 'application')}`)).toContain(
      'LogType:stderr',
    );
  expect(await shell('tusker example wordcount /kept/text again; hadoop fs -cat "again/part-*"')).toContain(
    COUNTS,
  );
});
