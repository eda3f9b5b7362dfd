import { program } from '../dispatch.ts';

export const command = program('tusker', {
  example: { summary: 'Run a bundled example', load: () => import('../mapreduce/example.ts') },
  run: { summary: 'Run a TypeScript job', load: () => import('../mapreduce/run.ts') },
  java: { summary: 'Get the jars that Java jobs need', load: () => import('../java/setup.ts') },
  hadoop: { summary: 'The hadoop command', load: () => import('./hadoop.ts') },
  hdfs: { summary: 'The hdfs command', load: () => import('./hdfs.ts') },
  mapred: { summary: 'The mapred command', load: () => import('./mapred.ts') },
  yarn: { summary: 'The yarn command', load: () => import('./yarn.ts') },
  version: { summary: 'Print the version', load: () => import('../version.ts') },
});
