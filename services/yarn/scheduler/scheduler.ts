import { errorKind } from '../../common/errors.ts';
import { countGrant, dropAllAsks, dropAsk, findAsk, putAsk, urgentAsks, type AskIdentity } from './asks.ts';
import type {
  Application,
  Ask,
  Grant,
  Node,
  NodeSpec,
  PendingAsk,
  Queue,
  QueuePolicy,
  QueueUser,
} from './model.ts';
import { least, Placement, wantedName } from './placement.ts';
import {
  describeResource,
  dominantShare,
  fits,
  greater,
  lesser,
  minus,
  NO_RESOURCE,
  plus,
  times,
  type Resource,
} from './resource.ts';

export const impossibleRequest = errorKind(
  'org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException',
);

export interface SchedulerPolicy {
  readonly queues: readonly QueuePolicy[];
  /** The fraction of the cluster that ApplicationMasters may hold. One may always run. */
  readonly masterShare: number;
  /** Memory is granted in multiples of this. */
  readonly memoryStepMb: number;
  readonly maximum: Resource;
}

export interface ClusterUsage {
  readonly capacity: Resource;
  readonly used: Resource;
  readonly queues: readonly (QueuePolicy & { readonly used: Resource })[];
}

/**
 * Decides which application gets room on which node. The queue furthest below its share goes first, then its
 * user who holds least, then that user's oldest application. Running tasks are never taken back.
 */
export class Scheduler {
  private readonly nodes = new Map<string, Node>();
  private readonly placement = new Placement();
  private readonly queues = new Map<string, Queue>();
  private readonly applications = new Map<string, Application>();
  private readonly holders = new Map<Grant, Application>();
  /** The applications whose masters hold room, oldest first. */
  private readonly mastered = new Set<Application>();
  /** Lowered by a deadlock, until an application ends or a node joins. */
  private maxMasters = Infinity;
  private admitted = 0;
  private capacity = NO_RESOURCE;
  private used = NO_RESOURCE;
  private usedByMasters = NO_RESOURCE;
  /** Of every node ever seen, since one that is down may come back. */
  private readonly knownCapacities = new Map<string, Resource>();
  private sizes?: Resource[];

  constructor(private readonly policy: SchedulerPolicy) {
    for (const queue of policy.queues)
      this.queues.set(queue.name, {
        ...queue,
        used: NO_RESOURCE,
        usedByMasters: NO_RESOURCE,
        users: new Map(),
      });
  }

  addNode(spec: NodeSpec): void {
    if (this.nodes.has(spec.id)) throw new Error(`Node ${spec.id} is already in the scheduler`);
    const node = { ...spec, free: spec.capacity, masters: 0, grants: new Set<Grant>() };
    this.nodes.set(spec.id, node);
    this.placement.add(node);
    this.knownCapacities.set(spec.names.join(), spec.capacity);
    this.sizes = undefined;
    this.maxMasters = Infinity;
    this.capacity = plus(this.capacity, spec.capacity);
  }

  /** Releases the node's grants, and returns them. */
  removeNode(id: string): Grant[] {
    const node = this.nodes.get(id);
    if (!node) return [];
    const lost = [...node.grants];
    for (const grant of lost) this.release(grant);
    this.nodes.delete(id);
    this.placement.remove(node);
    this.capacity = minus(this.capacity, node.capacity);
    return lost;
  }

  addApplication({ id, user: name, queue: queueName }: { id: string; user: string; queue: string }): void {
    const queue = this.queues.get(queueName.replace(/^root\./, ''));
    if (!queue) {
      const known = [...this.queues.keys()].join(', ');
      throw impossibleRequest(
        `${id} was submitted to the unknown queue "${queueName}". The queues are: ${known}`,
      );
    }
    const user: QueueUser = queue.users.get(name) ?? {
      name,
      queue,
      used: NO_RESOURCE,
      applications: 0,
      wantingMaster: new Set(),
      wantingTasks: new Set(),
    };
    queue.users.set(name, user);
    user.applications++;
    this.applications.set(id, { id, sequence: this.admitted++, user, avoided: new Set(), asks: new Map() });
  }

  /** Its grants stay taken until each is released. */
  removeApplication(id: string): void {
    const application = this.applications.get(id);
    if (!application) return;
    this.applications.delete(id);
    this.maxMasters = Infinity;
    dropAllAsks(application);
    const { user } = application;
    if (--user.applications === 0) user.queue.users.delete(user.name);
  }

  /** The largest container that can be had. */
  maximumAllocation(): Resource {
    if (this.knownCapacities.size === 0) return this.policy.maximum;
    return lesser(this.policy.maximum, this.knownSizes().reduce(greater));
  }

  /** The size that a request would be granted. Throws if no node could ever hold it. */
  admit(wanted: Resource): Resource {
    const resource = this.rounded(wanted);
    const maximum = this.maximumAllocation();
    const known = this.knownSizes();
    if (!fits(resource, maximum) || (known.length > 0 && !known.some((room) => fits(resource, room)))) {
      throw impossibleRequest(
        `Invalid resource request: a container of ${describeResource(resource)} can never fit. ` +
          `The largest that this cluster can give is ${describeResource(maximum)}`,
      );
    }
    return resource;
  }

  /** Replaces the ask of the same identity; a count of 0 withdraws it. Throws if it can never fit. */
  ask(applicationId: string, ask: Ask): void {
    const application = this.application(applicationId);
    if (ask.count <= 0) return dropAsk(application, { ...ask, resource: this.rounded(ask.resource) });
    const resource = this.admit(ask.resource);
    // A new master only waits for the old one to stop.
    const master = ask.isMaster ? undefined : application.master;
    if (master && this.knownCapacities.size === 1 && !fits(plus(resource, master.resource), this.capacity)) {
      throw impossibleRequest(
        `Invalid resource request: a container of ${describeResource(resource)} can never fit beside its ` +
          `ApplicationMaster (${describeResource(master.resource)}) on the only node (${describeResource(this.capacity)})`,
      );
    }
    putAsk(application, { ...ask, resource });
  }

  /** What is left of an ask. */
  pending(applicationId: string, identity: AskIdentity): Ask | undefined {
    return findAsk(this.application(applicationId), {
      ...identity,
      resource: this.rounded(identity.resource),
    });
  }

  withdrawAsks(applicationId: string): void {
    dropAllAsks(this.application(applicationId));
  }

  /** Replaces the set of hosts that the application would rather not run on. */
  avoidNodes(applicationId: string, names: Iterable<string>): void {
    this.application(applicationId).avoided = new Set(names);
  }

  /** Grants all that can be granted now. */
  schedule(): Grant[] {
    const grants: Grant[] = [];
    const contenders = new Map<Queue, Map<QueueUser, Iterator<Grant>>>();
    for (const queue of this.queues.values()) {
      contenders.set(queue, new Map([...queue.users.values()].map((user) => [user, this.grantsFor(user)])));
    }
    while (this.placement.hasRoomFor(this.rounded(NO_RESOURCE))) {
      const neediest = least(contenders, ([queue]) => this.loadOf(queue));
      if (!neediest) break;
      const [queue, users] = neediest;
      const turn = least(users, ([user]) => this.shareOf(user.used));
      const next = turn?.[1].next();
      if (!turn) contenders.delete(queue);
      else if (next?.done === false) grants.push(next.value);
      else users.delete(turn[0]);
    }
    return grants;
  }

  /**
   * Call it after `schedule`. If only masters run, and each waits for a container that the others leave no room
   * for, it names the youngest, which the caller must stop and ask for again.
   */
  breakDeadlock(): Grant | undefined {
    if (this.mastered.size < 2 || this.holders.size > this.mastered.size) return undefined;
    const isCrowdedOut = (ask: PendingAsk): boolean =>
      !ask.isMaster &&
      !ask.onlyOnHosts &&
      [...this.nodes.values()].some((node) => fits(ask.resource, node.capacity));
    const applications = [...this.mastered];
    if (!applications.every((application) => [...urgentAsks(application)].some(isCrowdedOut)))
      return undefined;
    this.maxMasters = applications.length - 1;
    return applications.at(-1)?.master;
  }

  /** Counts a container that was granted before a restart and still runs. */
  restore(grant: Grant): void {
    this.take(this.application(grant.applicationId), grant);
  }

  /** Releasing a grant twice is harmless. */
  release(grant: Grant): void {
    const application = this.holders.get(grant);
    if (!application) return;
    this.holders.delete(grant);
    if (application.master === grant) {
      application.master = undefined;
      this.mastered.delete(application);
    }
    this.account(application, grant, -1).grants.delete(grant);
  }

  /**
   * How much more the application could be given now. Scraps too small for what it wants do not count:
   * Apache's master ends a reduce to make room for a lost map only when this is less than a map needs.
   */
  headroom(applicationId: string): Resource {
    const application = this.application(applicationId);
    const { queue } = application.user;
    const asks = [...urgentAsks(application)];
    const usable = this.placement.totalFree(
      (free) => asks.length === 0 || asks.some(({ resource }) => fits(resource, free)),
    );
    const belowLimit = minus(times(this.capacity, queue.limit), queue.used);
    return greater(NO_RESOURCE, lesser(usable, belowLimit));
  }

  /** Why the application's most urgent ask is not granted; undefined when it has none. */
  waitReason(applicationId: string): string | undefined {
    const application = this.applications.get(applicationId);
    const [ask] = application ? urgentAsks(application) : [];
    if (!application || !ask) return undefined;
    const wanted = `Waiting for ${describeResource(ask.resource)}${ask.isMaster ? ' for the ApplicationMaster' : ''}`;
    if (this.nodes.size === 0) return `${wanted}: no worker is running`;
    const where = ask.onlyOnHosts ? `none of ${[...ask.hosts.keys()].join(', ')}` : 'no node';
    const inUse = `${describeResource(this.used)} of ${describeResource(this.capacity)} are in use`;
    return `${wanted}: ${this.limitReached(application, ask) ?? `${where} has that much free (${inUse})`}`;
  }

  /** Whether a container that the application gave back would go to another. If not, it may as well keep it. */
  hasRivals(applicationId: string): boolean {
    const own = this.applications.get(applicationId);
    if (!own) return false;
    const {
      user,
      user: { queue },
    } = own;
    const [ask] = urgentAsks(own);
    const lessOne = (used: Resource): Resource => minus(used, ask?.resource ?? NO_RESOURCE);
    const isAhead = (other: QueueUser): boolean =>
      other.queue === queue
        ? other === user || this.shareOf(other.used) < this.shareOf(lessOne(user.used))
        : this.loadOf(other.queue) < this.loadOf({ ...queue, used: lessOne(queue.used) });
    // Giving back a task lifts no limit but its own queue's.
    const couldStart = (other: Application): boolean =>
      [...urgentAsks(other)].some(
        (each) => (!each.isMaster && other.user.queue === queue) || !this.limitReached(other, each),
      );
    const waits = ({ wantingMaster: [master], wantingTasks: [tasks] }: QueueUser): boolean =>
      [master, tasks].some((first) => first !== undefined && first !== own && couldStart(first));
    return [...this.queues.values()].some(({ users }) =>
      [...users.values()].some((other) => isAhead(other) && waits(other)),
    );
  }

  usage(): ClusterUsage {
    const queues = [...this.queues.values()].map(({ name, share, limit, used }) => ({
      name,
      share,
      limit,
      used,
    }));
    return { capacity: this.capacity, used: this.used, queues };
  }

  /** Lazy: each step grants one container, so that users can take turns. */
  private *grantsFor(user: QueueUser): Generator<Grant> {
    for (const application of user.wantingMaster) {
      yield* this.grantsOf(application);
      // Masters start in order, so a long line of them costs one look.
      if (user.wantingMaster.has(application)) break;
    }
    for (const application of user.wantingTasks) yield* this.grantsOf(application);
  }

  private *grantsOf(application: Application): Generator<Grant> {
    for (let levels = Infinity; application.asks.size < levels;) {
      levels = application.asks.size;
      for (const ask of urgentAsks(application)) {
        while (ask.count > 0 && !this.limitReached(application, ask)) {
          const node = this.placement.choose(ask, application.avoided);
          if (!node) break;
          const { resource, priority, requestId, isMaster } = ask;
          const grant = {
            applicationId: application.id,
            nodeId: node.id,
            resource,
            priority,
            requestId,
            isMaster,
          };
          countGrant(application, ask, wantedName(ask, node));
          this.take(application, grant);
          yield grant;
        }
      }
    }
  }

  private limitReached(application: Application, { resource, isMaster }: PendingAsk): string | undefined {
    const { queue } = application.user;
    const { masterShare } = this.policy;
    const exceeds = (used: Resource, room: Resource): boolean =>
      used.vcores > 0 && !fits(plus(used, resource), room);
    const queueRoom = times(this.capacity, queue.limit);
    if (isMaster && exceeds(this.usedByMasters, times(this.capacity, masterShare))) {
      return `other ApplicationMasters hold their ${Math.round(masterShare * 100)}% of the cluster`;
    }
    if (isMaster && this.mastered.size >= this.maxMasters)
      return 'the running applications need the room for their tasks';
    // However small a queue is, it can run one master and one task.
    const overLimit = isMaster
      ? exceeds(queue.usedByMasters, times(queueRoom, masterShare))
      : queue.used.vcores > queue.usedByMasters.vcores && exceeds(queue.used, queueRoom);
    if (queue.limit < 1 && overLimit) {
      return `queue ${queue.name} is at its limit of ${Math.round(queue.limit * 100)}% of the cluster`;
    }
    return undefined;
  }

  private take(application: Application, grant: Grant): void {
    this.account(application, grant, 1).grants.add(grant);
    this.holders.set(grant, application);
    if (grant.isMaster) {
      application.master = grant;
      this.mastered.add(application);
    }
  }

  private account({ user }: Application, grant: Grant, sign: 1 | -1): Node {
    const node = this.nodes.get(grant.nodeId);
    if (!node) throw new Error(`Node ${grant.nodeId} is not in the scheduler`);
    const change = times(grant.resource, sign);
    const masters = node.masters + (grant.isMaster ? sign : 0);
    this.placement.change(node, { free: minus(node.free, change), masters });
    user.used = plus(user.used, change);
    user.queue.used = plus(user.queue.used, change);
    this.used = plus(this.used, change);
    if (grant.isMaster) {
      user.queue.usedByMasters = plus(user.queue.usedByMasters, change);
      this.usedByMasters = plus(this.usedByMasters, change);
    }
    return node;
  }

  private knownSizes(): Resource[] {
    const known = this.knownCapacities.values();
    return (this.sizes ??= [...new Map([...known].map((size) => [describeResource(size), size])).values()]);
  }

  /** 1 when the queue holds exactly its share. */
  private loadOf({ used, share }: Queue): number {
    return this.shareOf(used) / (share || Number.EPSILON);
  }

  private shareOf(used: Resource): number {
    return dominantShare(used, this.capacity);
  }

  /** The size in which a request is granted. */
  rounded({ memoryMb, vcores }: Resource): Resource {
    const step = this.policy.memoryStepMb;
    return { memoryMb: Math.max(1, Math.ceil(memoryMb / step)) * step, vcores: Math.max(1, vcores) };
  }

  private application(id: string): Application {
    const application = this.applications.get(id);
    if (!application) throw new Error(`Application ${id} is not in the scheduler`);
    return application;
  }
}
