import {
  attemptId,
  DEFAULT_RACK,
  type ApplicationFilter,
  type ApplicationReport,
  type ApplicationState,
  type LeafQueueInfo,
  type NodeReport,
  type QueueInfo,
} from '../protocol/index.ts';
import { dominantShare, NO_RESOURCE, plus, type Resource } from '../scheduler/index.ts';
import type { Application, ClusterNode, PlacedContainer } from './application.ts';
import type { Cluster } from './cluster.ts';
import type { NodeTracker } from './node-tracker.ts';

function sizeOf(containers: ReadonlyMap<string, PlacedContainer>): Resource {
  return [...containers.values()].reduce((sum, { grant }) => plus(sum, grant.resource), NO_RESOURCE);
}

export function stateOf({ record, link }: Application): ApplicationState {
  return record.outcome?.state ?? (link.registration ? 'RUNNING' : 'ACCEPTED');
}

export function nodeReport({ identity, state, containers, lastHeardAt }: ClusterNode): NodeReport {
  const { id, name, httpAddress, capacity } = identity;
  return {
    id,
    name,
    httpAddress,
    capacity,
    state,
    lastHeardAt,
    rack: DEFAULT_RACK,
    used: sizeOf(containers),
    containers: containers.size,
    healthReport: '',
  };
}

const allows = <T>(wanted: readonly T[] | undefined, ...values: readonly T[]): boolean =>
  !wanted?.length || values.some((value) => wanted.includes(value));

/** The cluster as clients and the REST API see it. */
export class Reports {
  constructor(
    readonly cluster: Cluster,
    private readonly tracker: NodeTracker,
    private readonly webAddress: string,
  ) {}

  application(application: Application): ApplicationReport {
    const { record, link, containers } = application;
    const { id, user, queue, name, type, startTime, outcome, memorySeconds, vcoreSeconds } = record;
    const registration = outcome ? undefined : link.registration;
    const used = sizeOf(containers);
    const lastFailure = registration ? undefined : record.attempts.at(-2)?.diagnostics;
    return {
      id,
      user,
      queue,
      name,
      type,
      startTime,
      tags: [...record.tags],
      state: stateOf(application),
      finalStatus: outcome?.finalStatus ?? 'UNDEFINED',
      diagnostics: outcome?.diagnostics ?? this.cluster.scheduler.waitReason(id) ?? lastFailure ?? '',
      host: registration?.host ?? 'N/A',
      rpcPort: registration?.rpcPort ?? -1,
      trackingUrl: `http://${this.webAddress}/proxy/${id}/`,
      originalTrackingUrl: registration?.trackingUrl || 'N/A',
      attemptId: attemptId(id, record.attempts.length),
      progress: outcome ? 1 : link.progress,
      priority: 0,
      launchTime: record.launchTime ?? 0,
      finishTime: record.finishTime ?? 0,
      usage: {
        containers: containers.size,
        used,
        needed: used,
        reserved: NO_RESOURCE,
        reservedContainers: 0,
        memorySeconds,
        vcoreSeconds,
      },
    };
  }

  /** Newest first. */
  applications(filter: ApplicationFilter): ApplicationReport[] {
    const { startedFrom = 0, startedUntil = Infinity, finishedFrom = 0, finishedUntil = Infinity } = filter;
    const types = filter.types?.map((type) => type.toUpperCase());
    const queues = filter.queues?.map((queue) => queue.replace(/^root\./, ''));
    const matches = (application: Application): boolean => {
      const { user, queue, type, tags, name, startTime, finishTime = 0 } = application.record;
      return (
        allows(filter.states, stateOf(application)) &&
        allows(types, type.toUpperCase()) &&
        allows(filter.users, user) &&
        allows(queues, queue) &&
        allows(filter.tags, ...tags) &&
        (filter.name ?? name) === name &&
        startTime >= startedFrom &&
        startTime <= startedUntil &&
        finishTime >= finishedFrom &&
        finishTime <= finishedUntil
      );
    };
    const found = [...this.cluster.applications.values()].reverse().filter(matches);
    return found.slice(0, filter.limit).map((application) => this.application(application));
  }

  nodes(states?: readonly string[]): NodeReport[] {
    const nodes = [...this.tracker.known.values()].filter(({ state }) => allows(states, state));
    return nodes
      .sort((a, b) => a.identity.name.localeCompare(b.identity.name, 'en', { numeric: true }))
      .map(nodeReport);
  }

  /** The queues are the children of `root`. */
  rootQueue(): QueueInfo {
    const { capacity, used, queues } = this.cluster.scheduler.usage();
    const info = (name: string, share: number, limit: number, held: Resource): LeafQueueInfo => ({
      name,
      path: name === 'root' ? name : `root.${name}`,
      capacity: share,
      maximumCapacity: limit,
      currentCapacity: dominantShare(held, capacity) / (share || 1),
      state: 'RUNNING',
      preemptionDisabled: true,
      applications: [],
    });
    return {
      ...info('root', 1, 1, used),
      children: queues.map((each) => info(each.name, each.share, each.limit, each.used)),
    };
  }
}
