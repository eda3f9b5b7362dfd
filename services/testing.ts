export {
  startCluster,
  type DisposableCluster,
  type RunOptions,
  type RunResult,
} from './cluster/disposable-cluster.ts';
export type { ClusterOptions } from './cluster/prepare.ts';
export type { DaemonReport } from './cluster/report.ts';
export type { Role } from './cluster/roles.ts';
