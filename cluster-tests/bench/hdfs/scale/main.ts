/**
 * Measures a real NameNode process with a million files: start-up, memory, calls per second, and how long a small
 * call waits while it does something large. It needs Linux. Usage: npm run bench:namenode -- [FILE_COUNT]
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseAddress } from '../../../../services/common/address.ts';
import { checkpointProtocol } from '../../../../services/hdfs/protocol/checkpoint-protocol.ts';
import { ClientProtocol } from '../../../../services/hdfs/protocol/client-protocol.ts';
import { freeAddresses } from '../../../interop/support/apache-cluster.ts';
import { cpuSeconds, pssMebibytes } from '../../processes.ts';
import { callInParallel, createEmptyFile, saveNamespace } from '../client.ts';
import {
  connect,
  DaemonProcess,
  makeNameDirectory,
  NODE_UUIDS,
  pathOfFile,
  SETTLE_SECONDS,
  startStandInDataNode,
} from './stage.ts';

const CALLS = 50_000;

const fileCount = Number(process.argv[2] ?? 1_000_000);
const root = mkdtempSync(join(tmpdir(), 'namenode-scale-'));
process.once('exit', () => rmSync(root, { recursive: true, force: true }));

const report = (what: string, figures: string) => console.log(`${what.padEnd(28)}${figures}`);
const secondsSince = (start: number) => ((performance.now() - start) / 1000).toFixed(2);

async function startNameNode(name: string, files: number) {
  const [address] = await freeAddresses(1);
  const { port } = parseAddress(address);
  const settings = {
    'fs.defaultFS': `hdfs://${address}`,
    'hadoop.tmp.dir': join(root, name),
    'dfs.namenode.http-address': '127.0.0.1:0',
    'dfs.namenode.secondary.http-address': '127.0.0.1:0',
  };
  await makeNameDirectory(join(root, name, 'dfs/name'), files);
  const start = performance.now();
  const daemon = await DaemonProcess.start('namenode', settings);
  report(`start, ${files} files`, `${secondsSince(start)} s, CPU ${cpuSeconds(daemon.pids)} s`);
  const nodes = await Promise.all(NODE_UUIDS.map((uuid) => startStandInDataNode(port, uuid, files)));
  await Promise.all(nodes.map((node) => node.reportInFull()));
  report('  and out of safe mode', `${secondsSince(start)} s, CPU ${cpuSeconds(daemon.pids)} s`);
  return { port, settings, daemon, nodes };
}

const empty = await startNameNode('empty', 0);
const { port, settings, daemon, nodes } = await startNameNode('full', fileCount);
const client = connect(port);
const namenode = client.proxy(ClientProtocol);

await sleep(1000 * SETTLE_SECONDS);
const mebibytes = pssMebibytes(daemon.pids);
const bytesPerFile = ((mebibytes - pssMebibytes(empty.daemon.pids)) * 2 ** 20) / fileCount;
report('memory (PSS)', `${Math.round(mebibytes)} MiB; ${Math.round(bytesPerFile)} bytes a file`);
await empty.daemon.stop();

async function measureRate(what: string, count: number, call: (i: number) => Promise<unknown>) {
  const [start, cpuBefore] = [performance.now(), cpuSeconds(daemon.pids)];
  await callInParallel(count, call);
  const cpuMicroseconds = Math.round(((cpuSeconds(daemon.pids) - cpuBefore) * 1e6) / count);
  report(what, `${Math.round(count / Number(secondsSince(start)))} a second, CPU ${cpuMicroseconds} µs each`);
}

async function measureWaits(what: string, work: () => Promise<unknown>) {
  const [start, cpuBefore] = [performance.now(), cpuSeconds(daemon.pids)];
  const waits: number[] = [];
  let isDone = false;
  const working = work().finally(() => (isDone = true));
  while (!isDone) {
    const sent = performance.now();
    await namenode.getFileInfo({ path: '/' });
    waits.push(performance.now() - sent);
    await sleep(2);
  }
  await working;
  waits.sort((a, b) => a - b);
  const [median, longest] = [waits[waits.length >> 1], waits[waits.length - 1]].map((wait) =>
    wait.toFixed(1),
  );
  const cpu = (cpuSeconds(daemon.pids) - cpuBefore).toFixed(2);
  report(what, `${secondsSince(start)} s, CPU ${cpu} s; a stat waits ${median} ms, at most ${longest} ms`);
}

async function until(condition: () => Promise<boolean>) {
  while (!(await condition())) await sleep(250);
}

const scattered = (i: number) => (i * 7919) % fileCount;
const newPath = (i: number) => `/new/d${i % 500}/f${i}`;
await measureRate('create and close', CALLS, (i) => createEmptyFile(namenode, newPath(i)));
await measureRate('stat', CALLS, (i) => namenode.getFileInfo({ path: pathOfFile(scattered(i)) }));
await measureRate('open', CALLS, (i) =>
  namenode.getBlockLocations({ path: pathOfFile(scattered(i)), offset: 0, length: 1 }),
);
await measureRate('list 100 entries', CALLS / 10, (i) =>
  namenode.getListing({ path: `/new/d${i % 500}`, startAfter: new Uint8Array(), needLocation: false }),
);
await measureRate('rename', CALLS, (i) => namenode.rename({ from: newPath(i), to: `${newPath(i)}.moved` }));
await measureRate('delete', CALLS, (i) => namenode.delete({ path: `${newPath(i)}.moved`, recursive: false }));

await measureWaits('full block report', () => nodes[0].reportInFull());
await measureWaits('checkpoint', async () => {
  const checkpoints = client.proxy(checkpointProtocol);
  const { imageTxid } = await checkpoints.getStatus({});
  const secondary = await DaemonProcess.start('secondarynamenode', {
    ...settings,
    'dfs.namenode.checkpoint.check.period': '10ms',
  });
  await until(async () => (await checkpoints.getStatus({})).imageTxid > imageTxid);
  await secondary.stop();
});
await measureWaits('saveNamespace', () => saveNamespace(namenode));
await measureWaits('delete every file', async () => {
  await namenode.delete({ path: '/data', recursive: true });
  await until(async () =>
    (await namenode.getDatanodeReport({ type: 'LIVE' })).nodes.every((node) => node.numBlocks === 0),
  );
  await until(async () => (await namenode.getFsStats({})).pendingDeletion === 0);
});

client.close();
await Promise.all([...nodes, ...empty.nodes].map((node) => node.stop()));
await daemon.stop();
