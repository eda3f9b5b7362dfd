import { isRunning, type Attempt, type Task } from './model.ts';

/** Which hosts a job, or one of its tasks, would rather not run on. It never shuns them all. */
export class NodeHealth {
  clusterSize = 1;
  private readonly failures = new Map<string, number>();

  constructor(private readonly maxFailures: number) {}

  blame({ slot }: Attempt): void {
    this.failures.set(slot.node.host, (this.failures.get(slot.node.host) ?? 0) + 1);
  }

  /** Failures on most of the cluster are the job's own fault. */
  badHosts(): string[] {
    const bad = [...this.failures].filter(([, count]) => count >= this.maxFailures).map(([host]) => host);
    return bad.length <= this.clusterSize / 2 ? bad : [];
  }

  /** The bad hosts, and those on which the task has failed or is running. */
  unfitFor(task: Task): string[] {
    const tried = task.attempts.filter((attempt) => attempt.state === 'FAILED' || isRunning(attempt));
    const hosts = new Set([...this.badHosts(), ...tried.map(({ slot }) => slot.node.host)]);
    return hosts.size < this.clusterSize ? [...hosts] : this.badHosts();
  }
}
