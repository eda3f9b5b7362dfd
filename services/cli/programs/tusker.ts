import { program } from '../dispatch.ts';

export const command = program('tusker', {
  cluster: {
    summary: 'Start, inspect, stop or erase a cluster',
    load: () => import('../cluster/cluster.ts'),
  },
  env: { summary: 'Point this shell at a cluster', load: () => import('../cluster/env.ts') },
  example: { summary: 'Run a bundled example', load: () => import('../mapreduce/example.ts') },
  run: { summary: 'Run a TypeScript job', load: () => import('../mapreduce/run.ts') },
  java: { summary: 'Get the jars that Java jobs need', load: () => import('../java/setup.ts') },
  hadoop: { summary: 'The hadoop command', load: () => import('./hadoop.ts') },
  hdfs: { summary: 'The hdfs command', load: () => import('./hdfs.ts') },
  mapred: { summary: 'The mapred command', load: () => import('./mapred.ts') },
  yarn: { summary: 'The yarn command', load: () => import('./yarn.ts') },
  jps: { summary: 'List the daemons on this machine', load: () => import('../cluster/jps.ts') },
  version: { summary: 'Print the version', load: () => import('../version.ts') },
});
