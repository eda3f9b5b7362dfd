import { program } from '../dispatch.ts';

export const command = program('yarn', {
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
