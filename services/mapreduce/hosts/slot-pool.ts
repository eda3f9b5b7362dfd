import type { Address } from '../../common/address.ts';
import { ExitStatus } from '../../yarn/containers/container-spec.ts';
import { Scheduler, times, type Grant, type QueuePolicy } from '../../yarn/scheduler/index.ts';
import type { Demand, Node, Slot } from '../coordinator/model.ts';
import type { JobDescription } from './job-description.ts';
import { JobMaster, type Host, type MasterContext } from './master/job-master.ts';
import type { ContainerEnd, Order } from './protocols.ts';
import { taskMemoryMb } from './settings.ts';

export interface Worker extends Node {
  readonly slots: number;
  readonly shuffle: Address;
  send(order: Order): void;
}

interface PooledJob {
  readonly master: JobMaster;
  readonly containerPrefix: string;
  /** Those that hold its files. */
  readonly workers: Set<Worker>;
  containers: number;
}

interface Lease {
  readonly grant: Grant;
  readonly worker: Worker;
  readonly master: JobMaster;
}

/** Slots are all alike, whatever their tasks need. */
const ONE_SLOT = { memoryMb: 1024, vcores: 1 };

/** Shares workers' slots between jobs, for local mode and the JobTracker. */
export class SlotPool {
  private readonly scheduler: Scheduler;
  private readonly workers = new Map<string, Worker>();
  private readonly jobs = new Map<string, PooledJob>();
  private readonly leases = new Map<string, Lease>();
  private isSchedulingDue = false;

  constructor(queues: readonly QueuePolicy[]) {
    this.scheduler = new Scheduler({
      queues,
      masterShare: 0,
      memoryStepMb: ONE_SLOT.memoryMb,
      maximum: ONE_SLOT,
    });
  }

  masterOf(jobId: string): JobMaster | undefined {
    return this.jobs.get(jobId)?.master;
  }

  masters(): JobMaster[] {
    return [...this.jobs.values()].map(({ master }) => master);
  }

  addWorker(worker: Worker): void {
    this.workers.set(worker.id, worker);
    this.scheduler.addNode({ id: worker.id, names: [worker.host], capacity: times(ONE_SLOT, worker.slots) });
    for (const master of this.masters()) this.tellSize(master);
    this.scheduleSoon();
  }

  removeWorker(id: string): void {
    this.workers.delete(id);
    this.scheduler.removeNode(id);
    for (const master of this.masters()) {
      master.step({ type: 'nodeLost', nodeId: id });
      this.tellSize(master);
    }
    for (const [containerId, { worker }] of this.leases) {
      if (worker.id === id)
        this.containerEnded({ containerId, exitCode: ExitStatus.aborted, diagnostics: '' });
    }
  }

  /** Telling it twice is harmless. */
  containerEnded(end: ContainerEnd): void {
    const lease = this.leases.get(end.containerId);
    if (!lease) return;
    this.leases.delete(end.containerId);
    this.scheduler.release(lease.grant);
    lease.master.slotEnded(end.containerId, end);
    this.scheduleSoon();
  }

  /** Throws if the job's queue or settings are wrong. The caller runs the master, and then removes the job. */
  addJob(job: JobDescription, context: MasterContext, decide: Host['decide']): JobMaster {
    const { id, user, queue, files, shuffleKey } = job;
    const memoryMb = taskMemoryMb(context.fileSystems.context.conf);
    const workers = new Set<Worker>();
    const host: Host = {
      decide,
      ask: (demand) => this.ask(id, demand),
      launch: (slot, ticket) => {
        const { worker } = this.leases.get(slot.id)!;
        workers.add(worker);
        const order = { containerId: slot.id, job: { id, user, files, shuffleKey }, memoryMb, ticket };
        worker.send({ type: 'launch', ...order });
        return Promise.resolve(worker.shuffle);
      },
      release: (slot) => this.leases.get(slot.id)?.worker.send({ type: 'stop', containerId: slot.id }),
      hasRivals: () => this.scheduler.hasRivals(id),
      waitReason: () => this.waitReason(id),
    };
    const master = new JobMaster(job, host, context);
    this.scheduler.addApplication({ id, user, queue });
    const containerPrefix = `${id.replace(/^job/, 'container')}_${String(context.run).padStart(2, '0')}_`;
    this.jobs.set(id, { master, containerPrefix, workers, containers: 0 });
    this.tellSize(master);
    return master;
  }

  removeJob(jobId: string): void {
    for (const worker of this.jobs.get(jobId)?.workers ?? []) worker.send({ type: 'finishJob', jobId });
    this.jobs.delete(jobId);
    this.scheduler.removeApplication(jobId);
  }

  private ask(jobId: string, { slots, hosts, avoid }: Demand): void {
    if (!this.jobs.has(jobId)) return;
    this.scheduler.ask(jobId, { priority: 0, resource: ONE_SLOT, count: slots, hosts });
    this.scheduler.avoidNodes(jobId, avoid);
    if (slots > 0) this.scheduleSoon();
  }

  private waitReason(jobId: string): string | undefined {
    if (this.scheduler.waitReason(jobId) === undefined) return undefined;
    if (this.workers.size === 0) return 'Waiting for a slot: no TaskTracker is running';
    return `Waiting for a slot: ${this.leases.size} are in use`;
  }

  /** Later, so that a process that has just finished a task gets the next before a new one is started. */
  private scheduleSoon(): void {
    if (this.isSchedulingDue) return;
    this.isSchedulingDue = true;
    queueMicrotask(() => {
      for (const grant of this.scheduler.schedule()) this.offer(grant);
      this.isSchedulingDue = false;
    });
  }

  private offer(grant: Grant): void {
    const job = this.jobs.get(grant.applicationId)!;
    const worker = this.workers.get(grant.nodeId)!;
    const slot: Slot = { id: job.containerPrefix + String(++job.containers).padStart(6, '0'), node: worker };
    this.leases.set(slot.id, { grant, worker, master: job.master });
    if (job.master.offer(slot)) return;
    this.leases.delete(slot.id);
    this.scheduler.release(grant);
  }

  private tellSize(master: JobMaster): void {
    const hosts = new Set([...this.workers.values()].map(({ host }) => host));
    master.step({ type: 'clusterResized', nodes: hosts.size });
  }
}
