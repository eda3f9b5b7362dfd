import { setMaxListeners } from 'node:events';
import type { Address } from '../../common/address.ts';
import { listenForClients } from '../../common/allowed-clients.ts';
import type { Daemon, DaemonContext } from '../../common/daemon.ts';
import type { Beans } from '../../common/http/daemon-web.ts';
import type { Listener } from '../../common/platform/network.ts';
import { RpcServer } from '../../common/rpc/server.ts';
import { transferAddress, type DatanodeId } from '../protocol/blocks.ts';
import { clientDatanodeProtocol, replicaProtocol } from '../protocol/datanode-services.ts';

import { nameNodeLocations } from '../settings.ts';
import { Dialer } from '../transfer/dialer.ts';
import { socketTimeout } from '../transfer/settings.ts';
import type { Ports } from './describe-node.ts';
import { NameNodeLink } from './namenode-link.ts';
import type { NodeParts } from './node-parts.ts';
import { Scanner } from './scanner.ts';
import * as settings from './settings.ts';
import { beginRecovery, finishRecovery } from './storage/replica-recovery.ts';
import { Storage } from './storage/storage.ts';
import { TransferServer } from './transfer-server.ts';

const FIRST_ATTEMPT_WAIT_MS = 2000;

export interface DataNode extends Daemon {
  readonly ports: Ports;
  beans(): Beans;
}

/** Returns once the node is listening. It goes on waiting for a NameNode that is not up yet. */
export async function startDataNode(context: DaemonContext, httpPort = 0): Promise<DataNode> {
  const node = new RunningDataNode(context, await Storage.open(context));
  try {
    await node.start(httpPort);
    return node;
  } catch (error) {
    await node.stop();
    throw error;
  }
}

class RunningDataNode implements DataNode {
  ports: Ports = { xferPort: 0, ipcPort: 0, infoPort: 0 };
  private readonly stopping = new AbortController();
  private readonly parts: NodeParts;
  private readonly listeners: Pick<Listener, 'close'>[] = [];
  private readonly links: NameNodeLink[] = [];
  /** The true addresses of the nodes that outside clients have named, by uuid. */
  private readonly knownAddresses = new Map<string, Address>();
  private transfers: TransferServer | undefined;
  private scanning: Promise<void> | undefined;
  private stopped: Promise<void> | undefined;

  constructor(context: DaemonContext, storage: Storage) {
    setMaxListeners(0, this.stopping.signal);
    this.parts = {
      ...context,
      storage,
      dialer: new Dialer(context.platform),
      peerTimeoutMs: socketTimeout(context.conf),
      stopping: this.stopping.signal,
      trueAddress: (poolId, node) => this.trueAddress(poolId, node),
    };
  }

  async start(infoPort: number): Promise<void> {
    const { parts } = this;
    const { conf, log, halt } = parts;
    const nameNodes = nameNodeLocations(conf);
    const scanner = new Scanner(parts);
    const transfers = (this.transfers = new TransferServer(parts));
    const dataPort = conf.get(settings.dataAddress).port;
    const data = await listenForClients(parts, dataPort, (connection) => transfers.accept(connection));
    const rpc = this.rpcServer(scanner);
    this.listeners.push(data, rpc);
    const ipc = await rpc.listen(conf.get(settings.ipcAddress).port);

    const ports = (this.ports = { xferPort: data.address.port, ipcPort: ipc.port, infoPort });
    log.info(`Serving blocks on port ${ports.xferPort}, and calls on port ${ports.ipcPort}`);
    const shared = {
      ports,
      isOnly: nameNodes.length === 1,
      activeTransfers: () => transfers.activeTransfers,
    };
    for (const { rpc: address } of nameNodes)
      this.links.push(new NameNodeLink(parts, { ...shared, address }));
    this.scanning = scanner.scanPeriodically().catch(halt);
    await Promise.all(this.links.map((link) => link.firstAttempt(FIRST_ATTEMPT_WAIT_MS)));
  }

  beans(): Beans {
    const { storage } = this.parts;
    const volumes = storage.reports('');
    const total = (figure: 'capacity' | 'dfsUsed' | 'remaining'): number =>
      volumes.reduce((sum, volume) => sum + volume[figure], 0);
    return {
      'service=DataNode,name=FSDatasetState': {
        NumBlocks: [...storage.pools.values()].reduce((sum, pool) => sum + pool.size, 0),
        DfsUsed: total('dfsUsed'),
        Remaining: total('remaining'),
        Capacity: total('capacity'),
        StorageInfo: volumes.map(({ directory }) => directory).join(', '),
      },
      'service=DataNode,name=DataNodeInfo': {
        DataPort: this.ports.xferPort,
        RpcPort: String(this.ports.ipcPort),
        XceiverCount: this.transfers?.activeTransfers ?? 0,
      },
    };
  }

  stop(): Promise<void> {
    return (this.stopped ??= this.shutDown());
  }

  private async shutDown(): Promise<void> {
    this.stopping.abort();
    // The listeners go first, so that a writer does not hear from this node that the next one has failed.
    const closing = this.listeners.map((listener) => listener.close());
    this.parts.dialer.close();
    await Promise.all([...closing, ...this.links.map((link) => link.stop())]);
    await Promise.all([this.scanning, this.transfers?.settled()]);
    await this.parts.storage.close();
  }

  private rpcServer(scanner: Scanner): RpcServer {
    const { storage } = this.parts;
    return new RpcServer(this.parts)
      .serve(clientDatanodeProtocol, {
        getReplicaVisibleLength: ({ block }) => ({ length: storage.pool(block.poolId).find(block).numBytes }),
        triggerBlockReport: ({ incremental }) => {
          // Changes are reported as they happen, so an incremental report has nothing to wait for.
          if (!incremental) for (const link of this.links) link.requestFullReport();
          return {};
        },
      })
      .serve(replicaProtocol, {
        beginRecovery: async ({ block, recoveryId }) => {
          const pool = storage.pools.get(block.poolId);
          return { candidate: pool && (await beginRecovery(pool, block, recoveryId)) };
        },
        finishRecovery: ({ block }) => finishRecovery(storage.pool(block.poolId), block).then(() => ({})),
        scanBlocks: () => scanner.scan(),
      });
  }

  /** While the NameNode is away, the address that it last gave lets pipelines go on. */
  private async trueAddress(poolId: string, node: DatanodeId): Promise<Address> {
    const { datanodeUuid } = node;
    const link = this.links.find((each) => each.poolId === poolId);
    if (!link || node.ipAddr !== this.parts.conf.get(settings.publishedHost)) return transferAddress(node);
    const [lookup] = await Promise.allSettled([link.lookUp(datanodeUuid)]);
    if (lookup.status === 'fulfilled' && lookup.value)
      this.knownAddresses.set(datanodeUuid, transferAddress(lookup.value));
    return this.knownAddresses.get(datanodeUuid) ?? transferAddress(node);
  }
}
