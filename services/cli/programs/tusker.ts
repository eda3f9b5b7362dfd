import type { Configuration } from '../../common/config/configuration.ts';
import type { Command } from '../command.ts';
import { program } from '../dispatch.ts';

const dispatch = program('tusker', {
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

/** Hints about misspelt keys come last, after the lines that scripts parse. */
export const command: Command = async (args, context) => {
  let used: Configuration | undefined;
  const configuration = async (): Promise<Configuration> => (used = await context.configuration());
  try {
    // A copy would touch `stdin`, which is opened only for the commands that read it.
    return await dispatch(args, Object.setPrototypeOf({ configuration }, context) as typeof context);
  } finally {
    if (used) {
      const { misspeltKeys } = await import('../misspelt-keys.ts');
      const defined = [...args.join('\0').matchAll(/\0-D\0?([^=\0]+)=/g)].map(
        ([, key]) => [key, ''] as const,
      );
      for (const hint of misspeltKeys(used.with(Object.fromEntries(defined))))
        context.stderr.write(`${hint}\n`);
    }
  }
};
