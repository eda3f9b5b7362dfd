/** Each daemon's program (`tusker PROGRAM ROLE` runs it) and the name that `jps` and the logs give it. */
export const ROLES = {
  namenode: { program: 'hdfs', title: 'NameNode' },
  secondarynamenode: { program: 'hdfs', title: 'SecondaryNameNode' },
  datanode: { program: 'hdfs', title: 'DataNode' },
  jobtracker: { program: 'mapred', title: 'JobTracker' },
  tasktracker: { program: 'mapred', title: 'TaskTracker' },
  resourcemanager: { program: 'yarn', title: 'ResourceManager' },
  nodemanager: { program: 'yarn', title: 'NodeManager' },
  historyserver: { program: 'mapred', title: 'JobHistoryServer' },
} as const;

export type Role = keyof typeof ROLES;

export function isRole(word: string): word is Role {
  return Object.hasOwn(ROLES, word);
}

/** What a daemon tells the process that launched it, over Node's IPC channel. */
export type StartReport = { readonly started: true } | { readonly started: false; readonly reason: string };

/** The start of a sentence about a daemon. */
export function describeDaemon({ role, host }: { role: Role; host: string }): string {
  return `The ${ROLES[role].title} on ${host}`;
}
