import { program } from '../dispatch.ts';

export const command = program('mapred', {
  job: { summary: 'List, inspect and kill jobs', load: () => import('../mapreduce/job.ts') },
  streaming: {
    summary: 'Run a job whose mapper and reducer are programs',
    load: () => import('../mapreduce/streaming.ts'),
  },
  jobtracker: { summary: 'Run the JobTracker', load: () => import('../daemons/jobtracker.ts') },
  tasktracker: { summary: 'Run a TaskTracker', load: () => import('../daemons/tasktracker.ts') },
  historyserver: { summary: 'Run the job history server', load: () => import('../daemons/historyserver.ts') },
  classpath: {
    summary: 'Print the classpath for compiling Java jobs',
    load: () => import('../java/classpath.ts'),
  },
  version: { summary: 'Print the version', load: () => import('../version.ts') },
});
