import type { Command } from '../command.ts';
import { program } from '../dispatch.ts';

const JAVA_CLASS = /^(\w+\.)*[A-Z][\w$]*$/;

const subcommand = program('hadoop', {
  fs: { summary: 'Work with files', load: () => import('../fs-shell/command.ts') },
  jar: { summary: 'Run a jar', load: () => import('../java/jar.ts') },
  classpath: {
    summary: 'Print the classpath for compiling Java jobs',
    load: () => import('../java/classpath.ts'),
  },
  version: { summary: 'Print the version', load: () => import('../version.ts') },
  job: { summary: 'List, inspect and kill jobs', load: () => import('../mapreduce/job.ts') },
  dfs: { summary: 'Work with files', load: () => import('../fs-shell/command.ts') },
  dfsadmin: { summary: 'Administer HDFS', load: () => import('../hdfs/dfsadmin.ts') },
  fsck: { summary: 'Check the health of files and blocks', load: () => import('../hdfs/fsck.ts') },
  balancer: { summary: 'Even out the data across DataNodes', load: () => import('../hdfs/balancer.ts') },
  namenode: {
    summary: 'Run the NameNode, or format its storage with -format',
    load: () => import('../daemons/namenode.ts'),
  },
  secondarynamenode: {
    summary: 'Run the SecondaryNameNode',
    load: () => import('../daemons/secondarynamenode.ts'),
  },
  datanode: { summary: 'Run a DataNode', load: () => import('../daemons/datanode.ts') },
  jobtracker: { summary: 'Run the JobTracker', load: () => import('../daemons/jobtracker.ts') },
  tasktracker: { summary: 'Run a TaskTracker', load: () => import('../daemons/tasktracker.ts') },
});

export const command: Command = async (args, context) => {
  const chosen = JAVA_CLASS.test(args[0] ?? '') ? (await import('../java/run-class.ts')).command : subcommand;
  return chosen(args, context);
};
