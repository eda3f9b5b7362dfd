import { program } from '../dispatch.ts';

export const command = program('hdfs', {
  dfs: { summary: 'Work with files', load: () => import('../fs-shell/command.ts') },
  dfsadmin: { summary: 'Administer HDFS', load: () => import('../hdfs/dfsadmin.ts') },
  fsck: { summary: 'Check the health of files and blocks', load: () => import('../hdfs/fsck.ts') },
  getconf: { summary: 'Print configuration values', load: () => import('../hdfs/getconf.ts') },
  balancer: { summary: 'Even out the data across DataNodes', load: () => import('../hdfs/balancer.ts') },
  oiv: { summary: 'Dump an fsimage', load: () => import('../hdfs/oiv.ts') },
  oev: { summary: 'Dump an edit log segment', load: () => import('../hdfs/oev.ts') },
  namenode: {
    summary: 'Run the NameNode, or format its storage with -format',
    load: () => import('../daemons/namenode.ts'),
  },
  secondarynamenode: {
    summary: 'Run the SecondaryNameNode',
    load: () => import('../daemons/secondarynamenode.ts'),
  },
  datanode: { summary: 'Run a DataNode', load: () => import('../daemons/datanode.ts') },
  classpath: {
    summary: 'Print the classpath for compiling Java jobs',
    load: () => import('../java/classpath.ts'),
  },
  version: { summary: 'Print the version', load: () => import('../version.ts') },
});
