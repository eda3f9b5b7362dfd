import { accessDenied, messageOf } from '../../common/errors.ts';
import type { InputOf } from '../../common/protobuf/index.ts';
import { ExitStatus } from '../containers/container-spec.ts';
import {
  ANY_HOST,
  attemptNotFound,
  invalidMasterRequest,
  masterNotRegistered,
  MasterTokenIdentifier,
  parseAttemptId,
  TokenKind,
  type AllocateRequest,
  type AllocateResponseInput,
  type MasterFarewell,
  type MasterRegistration,
  type MasterWelcome,
  type ResourceRequest,
} from '../protocol/index.ts';
import { impossibleRequest } from '../scheduler/index.ts';
import { masterExpiry } from '../settings.ts';
import type { Application } from './application.ts';
import type { Cluster } from './cluster.ts';
import { nodeReport } from './reports.ts';
import type { TokenIssuer } from './token-issuer.ts';

const RELEASED = { exitCode: ExitStatus.aborted, diagnostics: 'Container released by application' };

/** What ApplicationMasters may ask. Each is known by the identifier of its token. */
export class MasterService {
  constructor(
    private readonly cluster: Cluster,
    private readonly tokens: TokenIssuer,
  ) {}

  /** Fences a master whose attempt has been replaced, or whose application was ended for it. */
  callerOf(tokenIdentifier: Buffer | undefined): Application {
    if (!tokenIdentifier) throw accessDenied(`An ApplicationMaster must present its ${TokenKind.master}`);
    const { attemptId } = MasterTokenIdentifier.decode(tokenIdentifier);
    const { application: id, attempt } = parseAttemptId(attemptId);
    const application = this.cluster.applications.get(id);
    const state = application?.record.outcome?.state ?? 'FINISHED';
    if (application?.record.attempts.length !== attempt || state !== 'FINISHED') {
      throw attemptNotFound(
        `Application attempt ${attemptId} is over: it was replaced, or its application was ended.`,
      );
    }
    return application;
  }

  register(application: Application, registration: MasterRegistration): InputOf<typeof MasterWelcome> {
    if (application.record.outcome) throw attemptNotFound(`${application.record.id} has already finished.`);
    application.link.registration = registration;
    this.heardFrom(application);
    const maximum = this.cluster.scheduler.maximumAllocation();
    return {
      maximum,
      queue: application.record.queue,
      resourceTypes: ['MEMORY', 'CPU'],
      servesAwaitNews: true,
    };
  }

  finish(application: Application, { finalStatus, diagnostics }: MasterFarewell): void {
    this.cluster.end(application, { state: 'FINISHED', finalStatus, diagnostics });
  }

  allocate(application: Application, request: AllocateRequest): AllocateResponseInput {
    const { cluster } = this;
    const { link, record } = application;
    const responseId = request.responseId + 1;
    if (record.outcome) return { responseId, priority: 0 };
    if (!link.registration)
      throw masterNotRegistered(`The ApplicationMaster of ${record.id} must register again.`);
    this.heardFrom(application);
    if (responseId === link.lastResponse.responseId) return link.lastResponse;
    if (request.responseId !== link.lastResponse.responseId) {
      throw invalidMasterRequest(
        `Invalid responseId ${request.responseId}: expected ${link.lastResponse.responseId}`,
      );
    }
    try {
      this.take(application, request);
    } catch (error) {
      // A stock master would repeat the request for minutes.
      if (impossibleRequest.is(error)) cluster.fail(application, messageOf(error));
      throw error;
    }
    cluster.schedule();
    link.lastResponse = { ...this.news(application), responseId };
    return link.lastResponse;
  }

  private heardFrom(application: Application): void {
    application.deadline = this.cluster.uptime + this.cluster.options.conf.get(masterExpiry);
  }

  private take(application: Application, request: AllocateRequest): void {
    const { link, record, containers } = application;
    if (
      request.resizes.length + request.constrainedAsks.length > 0 ||
      request.asks.some((ask) => ask.labelExpression)
    ) {
      throw impossibleRequest(
        'Tusker does not support node labels, placement constraints or the resizing of containers',
      );
    }
    link.progress = Math.min(1, Math.max(0, request.progress || 0));
    for (const id of request.releases) {
      const container = containers.get(id);
      if (!container) link.tellEnd(id, RELEASED);
      else if (!container.grant.isMaster) this.cluster.stop(container, RELEASED);
    }
    for (const host of request.blacklist?.added ?? []) link.avoidedHosts.add(host);
    for (const host of request.blacklist?.removed ?? []) link.avoidedHosts.delete(host);
    this.cluster.scheduler.avoidNodes(record.id, link.avoidedHosts);
    this.takeAsks(application, request.asks);
  }

  /** The protocol gives one line for each place, and only the lines that changed. */
  private takeAsks({ record, link }: Application, lines: readonly ResourceRequest[]): void {
    const { scheduler } = this.cluster;
    const keyOf = ({
      priority,
      requestId,
      resource,
    }: Pick<ResourceRequest, 'priority' | 'requestId' | 'resource'>): string =>
      JSON.stringify([priority, requestId, scheduler.rounded(resource)]);
    // The master wrote its counts without knowing of these.
    const unheard = new Map<string, number>();
    for (const { grant } of link.granted.values())
      unheard.set(keyOf(grant), (unheard.get(keyOf(grant)) ?? 0) + 1);

    const asks = new Map<string, ResourceRequest & { hosts: Map<string, number> }>();
    for (const line of lines) {
      const key = keyOf(line);
      const pending = scheduler.pending(record.id, line);
      const ask = asks.get(key) ?? {
        ...line,
        count: pending?.count ?? 0,
        relaxLocality: !pending?.onlyOnHosts,
        hosts: new Map(pending?.hosts),
      };
      asks.set(key, ask);
      if (line.place === ANY_HOST) {
        ask.count = line.count - (unheard.get(key) ?? 0);
        ask.relaxLocality = line.relaxLocality;
      } else if (!line.place.startsWith('/')) {
        ask.hosts.set(line.place, line.count);
      }
    }
    for (const { priority, requestId, resource, count, hosts, relaxLocality } of asks.values()) {
      scheduler.ask(record.id, {
        priority,
        requestId,
        resource,
        count,
        hosts,
        onlyOnHosts: !relaxLocality && hosts.size > 0,
      });
    }
  }

  private news({ record, link }: Application): AllocateResponseInput {
    const { cluster, tokens } = this;
    const { granted, completed, changedNodes } = link.takeNews();
    const onePerNode = new Map(granted.map((container) => [container.grant.nodeId, container]));
    return {
      granted: granted.map((container) => {
        const { httpAddress, name } = container.node.identity;
        return {
          ...container.identifier,
          httpAddress,
          nodeName: name,
          token: tokens.containerToken(container),
        };
      }),
      nodeTokens: [...onePerNode].map(([nodeId, container]) => ({
        nodeId,
        token: tokens.nodeToken(container),
      })),
      completed,
      updatedNodes: changedNodes.map(nodeReport),
      headroom: cluster.scheduler.headroom(record.id),
      nodeCount: cluster.nodes.size,
      priority: 0,
      waitReason: cluster.scheduler.waitReason(record.id),
      hasRivals: cluster.scheduler.hasRivals(record.id),
    };
  }
}
