/** HDFS alone, with a checkpoint of a million empty files. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench } from '../bench.ts';
import type { Cluster } from '../clusters/cluster.ts';
import { pssMebibytes } from '../processes.ts';
import { timed, type Race, type Row } from '../row.ts';
import { callInParallel, createEmptyFile, saveNamespace, withClient } from './client.ts';
import { pathOfFile, SETTLE_SECONDS } from './scale/stage.ts';

const FILES = 1_000_000;

async function settledBytes(bench: Bench, cluster: Cluster): Promise<number> {
  await sleep(1000 * bench.scaled(SETTLE_SECONDS));
  return pssMebibytes(cluster.pids('namenode')) * 2 ** 20;
}

async function fill(bench: Bench, side: Cluster['side']) {
  const cluster = bench.newCluster(side, { yarn: false });
  await cluster.start();
  const emptyBytes = await settledBytes(bench, cluster);
  await withClient(cluster, async ({ namenode }) => {
    await callInParallel(bench.scaled(FILES), (i) => createEmptyFile(namenode, pathOfFile(i)));
    await saveNamespace(namenode);
  });
  await cluster.stop();
  return { cluster, emptyBytes };
}

async function restart(bench: Bench, side: Cluster['side']) {
  const { cluster, emptyBytes } = await bench.once(`${side} filled`, () => fill(bench, side));
  const seconds = await timed(() => cluster.start());
  const { fileCount } = await withClient(cluster, (fs) => fs.contentSummary('/data'));
  const bytesPerFile = ((await settledBytes(bench, cluster)) - emptyBytes) / fileCount;
  await cluster.stop();
  return { seconds, bytesPerFile, fileCount };
}

/** Both rows read the same restarts. */
function figure(title: string, name: 'seconds' | 'bytesPerFile'): Row['prepare'] {
  return async (bench) => {
    const trials: Race['trials'] = {};
    for (const side of bench.clusterSides) {
      let runs = 0;
      trials[side] = async () => {
        const figures = await bench.once(`${side} restart ${runs++}`, () => restart(bench, side));
        return { value: figures[name], outcome: String(figures.fileCount) };
      };
    }
    return { title: `${title}, ${bench.scaled(FILES).toLocaleString('en')} empty files`, trials };
  };
}

export const MILLION_FILE_ROWS: Row[] = [
  { name: 'restart', unit: 's', targets: { hadoop: 2 }, prepare: figure('Restart to writable', 'seconds') },
  {
    name: 'namenode-memory',
    unit: 'B',
    targets: { hadoop: 2 },
    prepare: figure('NameNode memory (PSS) per file', 'bytesPerFile'),
  },
];
