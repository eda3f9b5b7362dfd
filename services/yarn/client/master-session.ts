import { parseAddress } from '../../common/address.ts';
import type { Configuration } from '../../common/config/configuration.ts';
import { HadoopError } from '../../common/errors.ts';
import { sleep } from '../../common/platform/clock.ts';
import type { Platform } from '../../common/platform/platform.ts';
import { RpcClient, type RpcClientOptions } from '../../common/rpc/client.ts';
import type { Proxy } from '../../common/rpc/protocol.ts';
import type { Token } from '../../common/rpc/token.ts';
import { Wakeup } from '../../common/wakeup.ts';
import {
  ApplicationMasterProtocol,
  attemptId,
  ContainerManagementProtocol,
  decodeCredentials,
  masterNotRegistered,
  parseContainerId,
  TokenKind,
  yarnError,
  type AllocateResponse,
  type ContainerFailure,
  type FinalStatus,
  type GrantedContainer,
  type LaunchContextInput,
  type MasterRegistration,
  type MasterWelcome,
} from '../protocol/index.ts';
import { resourceManagerWait, schedulerAddress } from '../settings.ts';
import { Demand, type MasterAsk } from './demand.ts';

export type { MasterAsk };

const POLL_MS = 100;
const NODE_RETRY_MS = 1000;
const NODE_TIMEOUT_MS = 30_000;

export interface MasterSessionOptions {
  readonly conf: Configuration;
  readonly platform: Platform;
  /** The container's variables, as the NodeManager set them. */
  readonly environment: Readonly<Record<string, string | undefined>>;
}

/** An ApplicationMaster's dealings with YARN, Tusker's or Apache's. It rides out a ResourceManager restart. */
export class MasterSession {
  readonly applicationId: string;
  /** Counts from 1. */
  readonly attempt: number;
  progress = 0;
  private readonly demand = new Demand();
  private readonly releases = new Set<string>();
  private readonly nodeTokens = new Map<string, Token>();
  private readonly nodes = new Map<string, RpcClient>();
  private readonly changed: Wakeup;
  private client: RpcClient;
  private rpc: Proxy<typeof ApplicationMasterProtocol>;
  private registration?: MasterRegistration;
  private servesAwaitNews = false;
  private responseId = 0;
  private isEnding = false;

  static async open(options: MasterSessionOptions): Promise<MasterSession> {
    const { CONTAINER_ID, HADOOP_TOKEN_FILE_LOCATION } = options.environment;
    if (!CONTAINER_ID || !HADOOP_TOKEN_FILE_LOCATION)
      throw yarnError('An ApplicationMaster must be started by YARN');
    const { tokens } = decodeCredentials(await options.platform.disk.readFile(HADOOP_TOKEN_FILE_LOCATION));
    const token = [...tokens.values()].find(({ kind }) => kind === TokenKind.master);
    if (!token) throw yarnError(`${HADOOP_TOKEN_FILE_LOCATION} holds no ${TokenKind.master}`);
    return new MasterSession(options, CONTAINER_ID, token);
  }

  private constructor(
    private readonly options: MasterSessionOptions,
    containerId: string,
    token: Token,
  ) {
    ({ application: this.applicationId, attempt: this.attempt } = parseContainerId(containerId));
    this.changed = new Wakeup(options.platform.clock);
    this.client = this.connect(token);
    this.rpc = this.client.proxy(ApplicationMasterProtocol);
  }

  async register(registration: MasterRegistration): Promise<MasterWelcome> {
    const welcome = await this.rpc.registerApplicationMaster(registration);
    this.registration = registration;
    this.servesAwaitNews = welcome.servesAwaitNews;
    this.responseId = 0;
    return welcome;
  }

  /** How many more containers are wanted at a priority. Each grant takes one off; a few too many may come. */
  ask(ask: MasterAsk): void {
    this.demand.set(ask);
    this.changed.notify();
  }

  /** Replaces the hosts on which no container is wanted. */
  avoid(hosts: readonly string[]): void {
    this.demand.avoid(hosts);
    this.changed.notify();
  }

  /** Gives back a container, started or not. */
  release(containerId: string): void {
    this.releases.add(containerId);
    this.changed.notify();
  }

  /** Heartbeats for as long as it is read, until `finish`. Throws once this attempt has been replaced or killed. */
  async *news(): AsyncGenerator<AllocateResponse> {
    try {
      while (!this.isEnding) {
        yield await this.allocate();
        await this.pause();
      }
    } catch (error) {
      if (!this.isEnding) throw error;
    }
  }

  /** Gives what the node's auxiliary services say of themselves, by name. */
  async start(container: GrantedContainer, context: LaunchContextInput): Promise<Map<string, Buffer>> {
    const requests = [{ context, token: container.token }];
    const { services, failed } = await this.node(container).startContainers(
      { requests },
      { timeoutMs: NODE_TIMEOUT_MS },
    );
    throwFirst(failed);
    return new Map(services);
  }

  async stop(container: GrantedContainer): Promise<void> {
    throwFirst(
      (await this.node(container).stopContainers({ ids: [container.id] }, { timeoutMs: NODE_TIMEOUT_MS }))
        .failed,
    );
  }

  async finish(finalStatus: FinalStatus, diagnostics = '', trackingUrl = ''): Promise<void> {
    this.isEnding = true;
    this.changed.notify();
    const farewell = { finalStatus, diagnostics, trackingUrl };
    while (!(await this.registered(() => this.rpc.finishApplicationMaster(farewell))).isUnregistered) {
      await sleep(this.options.platform.clock, POLL_MS);
    }
  }

  close(): void {
    this.isEnding = true;
    this.changed.notify();
    for (const client of [this.client, ...this.nodes.values()]) client.close();
  }

  private async allocate(): Promise<AllocateResponse> {
    const releases = [...this.releases];
    const response = await this.registered(() => {
      const { responseId, progress } = this;
      const [asks, blacklist] = [this.demand.takeRequests(), this.demand.takeBlacklist()];
      return this.rpc.allocate({ asks, blacklist, releases, responseId, progress });
    });
    this.responseId = response.responseId;
    for (const id of releases) this.releases.delete(id);
    for (const { nodeId, token } of response.nodeTokens) this.nodeTokens.set(nodeId, token);
    for (const { priority } of response.granted) this.demand.countGrant(priority);
    if (response.renewedToken) {
      this.client.close();
      this.client = this.connect(response.renewedToken);
      this.rpc = this.client.proxy(ApplicationMasterProtocol);
    }
    return response;
  }

  /** Until there is something to tell, or may be something to hear. */
  private async pause(): Promise<void> {
    const hasMessage = (): boolean => this.demand.hasChanged || this.releases.size > 0 || this.isEnding;
    if (!this.servesAwaitNews || hasMessage()) {
      await this.changed.until(hasMessage, { timeoutMs: POLL_MS });
      return;
    }
    const over = new AbortController();
    const { signal } = over;
    try {
      await Promise.race([
        this.registered(() => this.rpc.awaitNews({}, { signal })),
        this.changed.until(hasMessage, { signal }),
      ]);
    } finally {
      over.abort();
    }
  }

  private async registered<T>(call: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await call();
      } catch (error) {
        if (!masterNotRegistered.is(error) || !this.registration) throw error;
        await this.register(this.registration);
        this.demand.retell();
      }
    }
  }

  private connect(token: Token): RpcClient {
    const { conf } = this.options;
    const address = conf.get(schedulerAddress);
    return this.clientOf({
      address,
      token,
      retryForMs: conf.get(resourceManagerWait),
      peerName: 'the ResourceManager',
    });
  }

  private node({ nodeId }: GrantedContainer): Proxy<typeof ContainerManagementProtocol> {
    const client =
      this.nodes.get(nodeId) ??
      this.clientOf({
        address: parseAddress(nodeId),
        token: this.nodeTokens.get(nodeId),
        retryForMs: NODE_RETRY_MS,
        peerName: 'the NodeManager',
      });
    this.nodes.set(nodeId, client);
    return client.proxy(ContainerManagementProtocol);
  }

  private clientOf(peer: Pick<RpcClientOptions, 'address' | 'token' | 'retryForMs' | 'peerName'>): RpcClient {
    const { conf, platform } = this.options;
    return new RpcClient({ ...peer, conf, platform, user: attemptId(this.applicationId, this.attempt) });
  }
}

function throwFirst(failures: readonly ContainerFailure[]): void {
  for (const { error } of failures) throw new HadoopError(error.className, error.message);
}
