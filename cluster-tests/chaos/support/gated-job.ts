import { readFileSync } from 'node:fs';
import { expect, onTestFailed } from 'vitest';
import { readOutput, writeText } from '../../../services/cluster/chaos/run/job-load.ts';
import { seededRandom } from '../../../services/common/platform/random.ts';
import { succeed } from '../../support/cluster.ts';
import { DRIVER, PATIENTLY } from './fixtures.ts';

const OPTIONS =
  '-D gate=$GATE -D mapreduce.map.speculative=false -D mapreduce.job.reduce.slowstart.completedmaps=0.5';

const PROGRAMS = {
  TypeScript: ['gated-wordcount.ts', `tusker run gated-wordcount.ts ${OPTIONS} $GATE/in $GATE/out`],
  Streaming: [
    'gated-mapper.sh',
    `mapred streaming ${OPTIONS} -files gated-mapper.sh -input $GATE/in -output $GATE/out \
       -mapper "gated-mapper.sh $WEB/webhdfs/v1$GATE $(whoami)" -reducer aggregate`,
  ],
  Java: [
    'GatedWordCount.java',
    `[ -e gated.jar ] || { javac -proc:none -cp "$(hadoop classpath)" -d classes GatedWordCount.java && jar cf gated.jar -C classes .; }
     hadoop jar gated.jar GatedWordCount ${OPTIONS} $GATE/in $GATE/out`,
  ],
};

let jobCount = 0;

/**
 * Starts a WordCount of two maps. Each attempt says in HDFS on which node it runs, then waits until its
 * gate is opened, so that a fault strikes at a known stage.
 */
export async function startGatedJob(cluster, fs, language) {
  const gate = `/gate-${++jobCount}`;
  const [cwd, web] =
    DRIVER === 'containers' ? ['/home/hadoop', 'http://cj.storm:9870'] : [cluster.dir, cluster.web];
  const shell = (script, input) =>
    cluster.runOnMaster(['bash', '-c', script], { cwd, input, env: { GATE: gate, WEB: web } });
  const { counts } = await writeText(fs, `${gate}/in`, 2, seededRandom(jobCount));
  const [file, command] = PROGRAMS[language];
  const source = readFileSync(new URL(`../jobs/${file}`, import.meta.url));
  const client = shell(`set -o pipefail; cat >${file}; { ${command}; } 2>&1 | tee .$GATE.log`, source);
  const whileRunning = (wait) =>
    Promise.race([
      wait,
      client.then(({ stdout }) => Promise.reject(new Error(`The job ended early:\n${stdout}`))),
    ]);

  const nodesOf = async (map) =>
    (await fs.list(`${gate}/started/${map}`).catch(() => [])).map(({ path }) => path.split('/').at(-1));
  const open = (map) => fs.mkdirs(`${gate}/open/${map}`);
  const openBoth = () => Promise.all([open(0), open(1)]);
  // A job that went on waiting would keep the later tests' jobs from starting.
  onTestFailed(openBoth);
  const bothStarted = async () => (await nodesOf(0)).length > 0 && (await nodesOf(1)).length > 0;
  await whileRunning(Promise.resolve(expect.poll(bothStarted, PATIENTLY).toBe(true)));
  return {
    nodesOf,
    open,
    /** The reduce has fetched one map's output, and waits for the other's. */
    untilShuffling: () => whileRunning(shell(`until grep -q ' reduce [1-9]' .$GATE.log; do sleep 0.1; done`)),
    async expectRightOutput({ hasClient = true } = {}) {
      await openBoth();
      if (hasClient) await succeed(client);
      else await expect.poll(() => fs.status(`${gate}/out/_SUCCESS`), PATIENTLY).toBeDefined();
      expect(await readOutput(fs, `${gate}/out`)).toEqual({ lines: counts, isMarked: true });
    },
  };
}
