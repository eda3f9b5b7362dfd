import { availableParallelism } from 'node:os';
import { parseAddress, type Address } from '../../../common/address.ts';
import type { Configuration } from '../../../common/config/configuration.ts';
import { ioError } from '../../../common/errors.ts';
import type { Clock } from '../../../common/platform/clock.ts';
import type { MasterSession } from '../../../yarn/client/index.ts';
import { encodeToken, type AllocateResponse, type GrantedContainer } from '../../../yarn/protocol/index.ts';
import type { Demand, Slot } from '../../coordinator/model.ts';
import type { StagedJob } from '../../history/job-journal.ts';
import type { Host, JobMaster } from '../master/job-master.ts';
import { taskMemoryMb } from '../settings.ts';
import { taskArguments, taskVariables } from '../task-command.ts';
import { nodeLaunchContext, RUNTIME_LINK } from './launch-context.ts';
import { Width } from './width.ts';

const SHUFFLE_SERVICE = 'mapreduce_shuffle';
const TASK_PRIORITY = 20;

export interface YarnHostOptions extends StagedJob {
  readonly conf: Configuration;
  readonly clock: Clock;
  readonly session: MasterSession;
  readonly umbilical: Address;
  readonly decide: Host['decide'];
}

/** Translates between a job's master and YARN's containers. */
export class YarnHost implements Host {
  readonly decide: Host['decide'];
  private readonly containers = new Map<string, GrantedContainer>();
  private readonly memoryMb: number;
  private readonly width: Width;
  private latest?: AllocateResponse;

  constructor(private readonly options: YarnHostOptions) {
    this.decide = options.decide;
    this.memoryMb = taskMemoryMb(options.conf);
    // Only tasks on this machine can reach a master on loopback.
    this.width = new Width(options.umbilical.host.startsWith('127.') ? availableParallelism() : Infinity);
  }

  ask({ slots, hosts, avoid }: Demand): void {
    const resource = { memoryMb: this.memoryMb, vcores: 1 };
    const count = this.width.containersWanted(slots, this.containers.size, this.options.clock.now());
    this.options.session.ask({ priority: TASK_PRIORITY, resource, count, hosts });
    this.options.session.avoid(avoid);
  }

  async launch(slot: Slot, ticket: string): Promise<Address> {
    const { conf, session, job, runtime, umbilical } = this.options;
    const container = this.containers.get(slot.id)!;
    const args = taskArguments(RUNTIME_LINK, this.memoryMb);
    const services = await session.start(container, {
      ...nodeLaunchContext(conf, args, [runtime, ...job.files], taskVariables(umbilical, ticket)),
      serviceData: job.reduces > 0 ? [[SHUFFLE_SERVICE, this.shuffleToken()]] : [],
    });
    const port = services.get(SHUFFLE_SERVICE)?.readInt32BE();
    if (port === undefined && job.reduces > 0) throw ioError(`${slot.node.host} has no ${SHUFFLE_SERVICE}`);
    return { host: parseAddress(container.nodeId).host, port: port ?? 0 };
  }

  release({ id }: Slot): void {
    if (this.containers.delete(id)) this.options.session.release(id);
  }

  hasRivals(): boolean | undefined {
    return this.latest?.hasRivals;
  }

  waitReason(): string | undefined {
    return this.latest?.waitReason;
  }

  /** Passes on what the ResourceManager has said. */
  tell(master: JobMaster, news: AllocateResponse): void {
    const { granted, completed, updatedNodes, nodeCount } = news;
    this.latest = news;
    master.step({ type: 'clusterResized', nodes: nodeCount });
    for (const { id, state } of updatedNodes) {
      if (state !== 'RUNNING' && state !== 'DECOMMISSIONING') master.step({ type: 'nodeLost', nodeId: id });
    }
    for (const status of completed) {
      this.containers.delete(status.id);
      master.slotEnded(status.id, status);
    }
    for (const container of granted) {
      const { id, nodeId, nodeName = parseAddress(nodeId).host } = container;
      const slot = { id, node: { id: nodeId, host: nodeName } };
      this.containers.set(id, container);
      if (!master.offer(slot)) this.release(slot);
    }
  }

  /** Hadoop's job token: its identifier is the job's id as a Text, and its password the shuffle's key. */
  private shuffleToken(): Buffer {
    const { id, shuffleKey } = this.options.job;
    const identifier = Buffer.concat([Buffer.of(id.length), Buffer.from(id)]);
    return encodeToken({
      identifier,
      password: Buffer.from(shuffleKey, 'hex'),
      kind: 'mapreduce.job',
      service: id,
    });
  }
}
