import { runCommandLine } from '../command-line.ts';
import { program } from '../dispatch.ts';

const tusker = program('tusker', {
  cluster: {
    summary: 'Start, inspect, stop or erase a cluster',
    load: () => import('../cluster/cluster.ts'),
  },
  chaos: { summary: 'Break a cluster, and see it recover', load: () => import('../chaos/chaos.ts') },
  env: { summary: 'Point this shell at a cluster', load: () => import('../cluster/env.ts') },
  demo: { summary: 'Start a cluster and run WordCount on it', load: () => import('../cluster/demo.ts') },
  compose: {
    summary: 'Write the Compose file, or add a worker',
    load: () => import('../cluster/compose.ts'),
  },
  install: { summary: 'Make a HADOOP_HOME for real machines', load: () => import('../cluster/install.ts') },
  example: { summary: 'Run a bundled example', load: () => import('../mapreduce/example.ts') },
  run: { summary: 'Run a TypeScript job', load: () => import('../mapreduce/run.ts') },
  java: { summary: 'Get the jars that Java jobs need', load: () => import('../java/setup.ts') },
  lab: { summary: 'Start, check or reset a lab', load: () => import('../lab/command.ts') },
  hadoop: { summary: 'The hadoop command', load: () => import('./hadoop.ts') },
  hdfs: { summary: 'The hdfs command', load: () => import('./hdfs.ts') },
  mapred: { summary: 'The mapred command', load: () => import('./mapred.ts') },
  yarn: { summary: 'The yarn command', load: () => import('./yarn.ts') },
  jps: { summary: 'List the daemons on this machine', load: () => import('../cluster/jps.ts') },
  sbin: { summary: 'Run a script such as start-all.sh', load: () => import('../cluster/sbin.ts') },
  container: {
    summary: "The image's entry point and health check",
    load: () => import('../cluster/container.ts'),
  },
  version: { summary: 'Print the version', load: () => import('../version.ts') },
});

await runCommandLine(tusker);
