import { formatAddress, type Address } from '../../common/address.ts';
import { messageOf, toError } from '../../common/errors.ts';
import { every } from '../../common/platform/clock.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import { Wakeup } from '../../common/wakeup.ts';
import type { DatanodeId } from '../protocol/blocks.ts';
import { datanodeProtocol, unregisteredNode, type Session } from '../protocol/datanode-protocol.ts';
import { heartbeatInterval } from '../settings.ts';
import { DATANODE_USER } from './block-recovery.ts';
import { CommandRunner } from './command-runner.ts';
import { describeNode, type Ports } from './describe-node.ts';
import type { NodeParts } from './node-parts.ts';
import { Reporter, type NameNodeCalls } from './reporter.ts';
import { fullReportInterval, rack } from './settings.ts';
import { wrongCluster } from './storage/storage.ts';

const RETRY_PAUSE_MS = 100;
const ANSWER_LIMIT_MS = 10_000;

export interface LinkOptions {
  readonly address: Address;
  readonly ports: Ports;
  readonly activeTransfers: () => number;
  /** Whether the DataNode has no other NameNode to serve. */
  readonly isOnly: boolean;
}

/** Keeps the DataNode registered with one NameNode, however often either of them restarts. */
export class NameNodeLink {
  private readonly rpc: RpcClient;
  private readonly namenode: NameNodeCalls;
  private readonly commands: CommandRunner;
  private readonly attempts: Wakeup;
  private readonly running: Promise<void>;
  private reporter: Reporter | undefined;
  private lastAnnouncement = '';
  private hasTried = false;
  private refusal: Error | undefined;

  constructor(
    private readonly node: NodeParts,
    private readonly options: LinkOptions,
  ) {
    const { address } = options;
    this.rpc = new RpcClient({ ...node, address, user: DATANODE_USER, peerName: 'the NameNode' });
    this.namenode = this.rpc.proxy(datanodeProtocol);
    this.commands = new CommandRunner(node, this.namenode);
    this.attempts = new Wakeup(node.platform.clock);
    this.running = this.run();
  }

  get poolId(): string | undefined {
    return this.reporter?.pool.id;
  }

  /** Waits a moment for the first outcome, so that a node of another cluster fails where people are looking. */
  async firstAttempt(timeoutMs: number): Promise<void> {
    await this.attempts.until(() => this.hasTried, { timeoutMs });
    if (this.refusal) throw this.refusal;
  }

  requestFullReport(): void {
    this.reporter?.requestFull();
  }

  async lookUp(datanodeUuid: string): Promise<DatanodeId | undefined> {
    return (await this.namenode.lookUpNode({ datanodeUuid }, { timeoutMs: ANSWER_LIMIT_MS })).id;
  }

  /** For after `stopping` has aborted. */
  async stop(): Promise<void> {
    this.rpc.close();
    await Promise.all([this.running, this.commands.settled()]);
  }

  private async run(): Promise<void> {
    const { conf, platform, stopping, halt } = this.node;
    const fullReports = every(platform.clock, fullReportInterval(conf), () => this.requestFullReport());
    while (!stopping.aborted && !this.refusal) {
      try {
        await this.attend();
      } catch (error) {
        if (stopping.aborted) break;
        if (wrongCluster.is(error) && this.options.isOnly) {
          this.refusal = toError(error);
          halt(this.refusal);
        } else this.announce('warn', messageOf(error));
        this.noteAttempt();
        const timeoutMs = unregisteredNode.is(error) ? 0 : RETRY_PAUSE_MS;
        await this.attempts.until(() => false, { timeoutMs, signal: stopping });
      }
    }
    fullReports.cancel();
  }

  /** One session, from registration to the first failure. */
  private async attend(): Promise<void> {
    const { conf, storage, platform } = this.node;
    const limit = { timeoutMs: ANSWER_LIMIT_MS };
    const namespace = await this.namenode.handshake({}, limit);
    const { pool, datanodeUuid } = await storage.join(namespace);
    if (this.reporter?.pool !== pool) pool.observer = this.reporter = new Reporter(platform.clock, pool);
    const { reporter } = this;
    const addresses = describeNode(conf, datanodeUuid, this.options.ports, namespace.callerHost);
    const session = await this.namenode.register(
      { ...namespace, ...addresses, rack: conf.get(rack), storages: storage.reports(pool.id) },
      limit,
    );
    this.announce('info', 'Registered');
    this.noteAttempt();

    const ending = new AbortController();
    const loops = [
      reporter.run(this.namenode, session, ending.signal),
      this.sendHeartbeats(session, reporter, ending.signal),
    ];
    try {
      await Promise.race(loops);
    } finally {
      ending.abort();
      await Promise.allSettled(loops);
    }
  }

  private async sendHeartbeats(session: Session, { pool }: Reporter, signal: AbortSignal): Promise<never> {
    const { conf, storage } = this.node;
    const options = { signal, timeoutMs: heartbeatInterval(conf) + ANSWER_LIMIT_MS };
    for (;;) {
      await storage.measure();
      const state = { storages: storage.reports(pool.id), activeTransfers: this.options.activeTransfers() };
      this.commands.run(pool, await this.namenode.heartbeat({ session, ...state }, options));
    }
  }

  private noteAttempt(): void {
    this.hasTried = true;
    this.attempts.notify();
  }

  /** Says each thing once, however often it is retried. */
  private announce(level: 'info' | 'warn', news: string): void {
    if (news === this.lastAnnouncement) return;
    this.lastAnnouncement = news;
    this.node.log[level](`NameNode ${formatAddress(this.options.address)}: ${news}`);
  }
}
