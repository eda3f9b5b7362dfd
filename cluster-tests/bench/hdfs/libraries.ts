/** Programs on a client library, timed from inside. One run of a program gives the figures of several rows. */
import { randomBytes } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import type { Bench } from '../bench.ts';
import type { Cluster } from '../clusters/cluster.ts';
import { sizeLabel } from '../inputs.ts';
import { onBoth, timed, type Measurement, type Row } from '../row.ts';
import { CALLERS, clearAway, withClient } from './client.ts';

const MEBIBYTES = 1024;
const FILES = 50_000;

type Steps = Record<string, Measurement>;
/** Its runs are shared between rows under its name. */
type Program = (bench: Bench, cluster: Cluster) => Promise<Steps>;

async function runStock(bench: Bench, cluster: Cluster, work: string, size: number): Promise<Steps> {
  const classpath = [await bench.javaClasses('cluster-tests/bench/hdfs/StockWork.java')];
  const { stdout } = await bench.stock(cluster, 'StockWork', [work, String(bench.scaled(size))], {
    classpath,
  });
  await clearAway(cluster, '/stock');
  const lines = stdout
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
  return Object.fromEntries(
    lines.map(([step, seconds, outcome]) => [step, { value: Number(seconds), outcome }]),
  );
}

const stockStream: Program = (bench, cluster) => runStock(bench, cluster, 'stream', MEBIBYTES);
const stockCalls: Program = (bench, cluster) => runStock(bench, cluster, 'calls', FILES);

const ownStream: Program = async (bench, cluster) => {
  const chunks = Array(bench.scaled(MEBIBYTES)).fill(randomBytes(2 ** 20));
  const steps = await withClient(cluster, async (fs) => {
    const writing = await timed(async () => pipeline(chunks, await fs.create('/own')));
    let length = 0;
    const reading = await timed(async () => {
      for await (const chunk of await fs.open('/own')) length += chunk.length;
    });
    const outcome = String(length);
    return { write: { value: writing, outcome }, read: { value: reading, outcome } };
  });
  await clearAway(cluster, '/own');
  return steps;
};

function stepRow(
  name: string,
  step: string,
  targets: Row['targets'],
  programs: Record<Cluster['side'], Program>,
  title: (bench: Bench) => string,
): Row {
  const prepare = async (bench: Bench) => ({
    title: title(bench),
    trials: await onBoth(bench, (cluster) => {
      const program = programs[cluster.side];
      let runs = 0;
      return async () =>
        (await bench.once(`${program.name} ${cluster.side} ${runs++}`, () => program(bench, cluster)))[step];
    }),
  });
  return { name, unit: 's', targets, prepare };
}

function streamRows(name: string, client: string, tusker: Program, targets: Row['targets']): Row[] {
  return ['write', 'read'].map((step) =>
    stepRow(
      `${name}-${step}`,
      step,
      targets,
      { tusker, hadoop: stockStream },
      (bench) => `${client}, ${step} of ${sizeLabel(bench.scaled(MEBIBYTES))}`,
    ),
  );
}

function callRow(step: string): Row {
  return stepRow(
    `namenode-${step}`,
    step,
    { hadoop: 2 },
    { tusker: stockCalls, hadoop: stockCalls },
    (bench) => {
      const count = bench.scaled(step === 'list' ? FILES / 5 : FILES).toLocaleString('en');
      return `NameNode ${step}, ${count} times by ${CALLERS} stock callers`;
    },
  );
}

export const LIBRARY_ROWS: Row[] = [
  ...streamRows('stock', 'Stock client', stockStream, { hadoop: 1 }),
  ...streamRows('library', "Each side's own library", ownStream, {}),
  ...['create', 'stat', 'list', 'rename', 'delete'].map(callRow),
];
