export type { Chaos } from './cluster/chaos/chaos.ts';
export type { ChaosReport } from './cluster/chaos/run/report.ts';
export { runChaos, type RunChaosOptions } from './cluster/chaos/run/run.ts';
export { startCluster, type DisposableCluster } from './cluster/disposable-cluster.ts';
export type { RunOptions, RunResult } from './cluster/run-command.ts';
export type { ClusterOptions } from './cluster/prepare.ts';
export type { DaemonReport } from './cluster/report.ts';
export type { Role } from './cluster/roles.ts';
