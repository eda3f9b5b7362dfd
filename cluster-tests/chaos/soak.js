// Half an hour of random faults in containers, while watching the daemons that are never ended. Needs Linux and root.
// Usage: node cluster-tests/chaos/soak.js [SEED [MINUTES]]
import { readdir } from 'node:fs/promises';
import Docker from 'dockerode';
import { runChaos, startCluster } from 'tusker/testing';

const [seed = 1, minutes = 30] = process.argv.slice(2).map(Number);
const WATCHED = [
  'namenode@cj.storm',
  'resourcemanager@cj.storm',
  'datanode@user1.storm',
  'nodemanager@user1.storm',
];
const SAMPLE_MS = 30_000;

/** A daemon's container lists its keeper first, then the daemon, then any tasks. */
async function measure({ role, container }) {
  const { Processes } = await new Docker()
    .getContainer(container)
    .top({ ps_args: '-eo pid,rss --sort start_time' });
  const [pid, kibibytes] = Processes[1];
  const descriptors = (await readdir(`/proc/${pid}/fd`)).length;
  return {
    role,
    pid: Number(pid),
    MiB: Math.round(kibibytes / 1024),
    descriptors,
    processes: Processes.length,
  };
}

const cluster = await startCluster({ driver: 'containers', image: process.env.TUSKER_IMAGE, workers: 3 });
const watched = (await cluster.daemons()).filter(({ role, host }) => WATCHED.includes(`${role}@${host}`));
const print = (entry) => console.log(JSON.stringify({ second: Math.round(process.uptime()), ...entry }));
const sample = async () => print({ sample: await Promise.all(watched.map(measure)) });

await sample();
const sampling = setInterval(sample, SAMPLE_MS);
const onFault = (fault) => print({ fault });
const report = await runChaos(cluster, { seed, seconds: 60 * minutes, restMs: 400, spare: WATCHED, onFault });
clearInterval(sampling);
await sample();
print({ report });
await cluster.stop();
process.exitCode = report.passed ? 0 : 1;
