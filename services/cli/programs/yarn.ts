import { program } from '../dispatch.ts';

export const command = program('yarn', {
  application: {
    summary: 'List, inspect and kill applications',
    load: () => import('../yarn/application.ts'),
  },
  app: { summary: 'The same as application', load: () => import('../yarn/application.ts') },
  logs: { summary: "Print an application's logs", load: () => import('../yarn/logs.ts') },
  node: { summary: 'List and inspect nodes', load: () => import('../yarn/node.ts') },
  queue: { summary: 'List and inspect queues', load: () => import('../yarn/queue.ts') },
  jar: { summary: 'Run a jar', load: () => import('../java/jar.ts') },
  resourcemanager: {
    summary: 'Run the ResourceManager',
    load: () => import('../daemons/resourcemanager.ts'),
  },
  nodemanager: { summary: 'Run a NodeManager', load: () => import('../daemons/nodemanager.ts') },
  classpath: {
    summary: 'Print the classpath for compiling Java jobs',
    load: () => import('../java/classpath.ts'),
  },
  version: { summary: 'Print the version', load: () => import('../version.ts') },
});
