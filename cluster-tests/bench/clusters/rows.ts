import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench } from '../bench.ts';
import { cpuSeconds, pssMebibytes } from '../processes.ts';
import { timed, type Race, type Row } from '../row.ts';
import type { Cluster } from './cluster.ts';

const SETTLE_SECONDS = 10;
const IDLE_SECONDS = 10;

interface Life {
  readonly startSeconds: number;
  readonly idleMebibytes: number;
  readonly idlePercent: number;
  readonly listing: string;
}

/** Starts a new cluster, writes to it, and watches it idle. */
async function live(bench: Bench, cluster: Cluster): Promise<Life> {
  const startSeconds = await timed(() => cluster.start());
  await cluster.fs('-put', 'LICENSE', '/written');
  const { stdout: listing } = await cluster.fs('-stat', '%n %b %r', '/written');
  await sleep(1000 * bench.scaled(SETTLE_SECONDS));
  const busyBefore = cpuSeconds(cluster.pids());
  const seconds = await timed(() => sleep(1000 * bench.scaled(IDLE_SECONDS)));
  const idlePercent = (100 * (cpuSeconds(cluster.pids()) - busyBefore)) / seconds;
  const idleMebibytes = pssMebibytes(cluster.pids());
  await cluster.stop();
  return { startSeconds, idleMebibytes, idlePercent, listing };
}

/** The three rows read the same lives, one for each run. */
function aspect(title: string, read: (life: Life) => number): Row['prepare'] {
  return async (bench) => {
    const trials: Race['trials'] = {};
    for (const side of bench.clusterSides) {
      let runs = 0;
      trials[side] = async () => {
        const life = await bench.once(`${side} life ${runs++}`, () => live(bench, bench.newCluster(side)));
        return { value: read(life), outcome: life.listing };
      };
    }
    return { title, trials };
  };
}

export const CLUSTER_ROWS: Row[] = [
  {
    name: 'cold-start',
    unit: 's',
    targets: { hadoop: 8 },
    prepare: aspect('Cold start to writable', (life) => life.startSeconds),
  },
  {
    name: 'idle-memory',
    unit: 'MiB',
    targets: { hadoop: 5 },
    prepare: aspect('Idle cluster, memory (PSS)', (life) => life.idleMebibytes),
  },
  {
    name: 'idle-cpu',
    unit: '%',
    targets: {},
    prepare: aspect('Idle cluster, share of a core', (life) => life.idlePercent),
  },
];
