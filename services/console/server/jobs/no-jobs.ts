import { unsupported } from '../../../common/errors.ts';
import type { JobSource } from './job-source.ts';

function refuse(): never {
  throw unsupported('This cluster has no JobTracker and no ResourceManager: jobs run inside their clients');
}

export const NO_JOBS: JobSource = {
  overview: () => Promise.resolve({ framework: 'local', workers: [], queues: [], applications: [] }),
  job: refuse,
  containers: refuse,
  log: refuse,
  kill: refuse,
  close: () => Promise.resolve(),
};
