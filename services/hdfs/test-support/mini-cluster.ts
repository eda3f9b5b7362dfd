import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Configuration, type ConfigurationValues } from '../../common/config/configuration.ts';
import type { DaemonContext } from '../../common/daemon.ts';
import { silentLogger, type Logger } from '../../common/logging.ts';
import type { Platform } from '../../common/platform/platform.ts';
import { systemPlatform } from '../../common/platform/system-platform.ts';
import { currentUser } from '../../common/user.ts';
import { DistributedFileSystem } from '../client/distributed-file-system.ts';
import { startDataNode, type DataNode } from '../datanode/datanode.ts';
import { startNameNode, type NameNode } from '../namenode/namenode.ts';
import { eventually } from './eventually.ts';

export interface MiniClusterOptions {
  /** 2 unless set. They are named user1.storm, user2.storm and so on. */
  readonly dataNodes?: number;
  /** For every daemon and client. */
  readonly settings?: ConfigurationValues;
  readonly platform?: Platform;
  /** A new temporary directory unless set. */
  readonly directory?: string;
  readonly log?: Logger;
}

export interface MiniDataNode {
  readonly name: string;
  readonly dataDirectory: string;
  /** Absent while it is stopped. */
  daemon?: DataNode;
  settings: ConfigurationValues;
  platform: Platform;
}

/** A NameNode, DataNodes and a client in this process, on free ports. A restarted daemon keeps its ports. */
export class MiniCluster {
  readonly dataNodes: MiniDataNode[] = [];
  readonly directory: string;
  readonly platform: Platform;
  /** What a client needs; `fs.defaultFS` names this cluster. */
  readonly conf: Configuration;
  /** The faults for which a daemon asked to be ended. */
  readonly halts: Error[] = [];
  nameNode?: NameNode;
  /** The superuser's client. */
  fs!: DistributedFileSystem;
  private readonly clients: DistributedFileSystem[] = [];

  constructor(private readonly options: MiniClusterOptions) {
    this.platform = options.platform ?? systemPlatform;
    this.directory = options.directory ?? mkdtempSync(join(tmpdir(), 'hdfs-'));
    this.conf = new Configuration({
      'fs.defaultFS': 'hdfs://127.0.0.1:0',
      'hadoop.tmp.dir': this.directory,
      'tusker.node.name': 'cj.storm',
      'dfs.namenode.fs-limits.min-block-size': 512,
      'dfs.datanode.du.reserved': 0,
      ...options.settings,
    });
  }

  get uri(): string {
    return this.conf.get('fs.defaultFS')!;
  }

  /** Another client, which the cluster closes when it stops. */
  client(
    settings: ConfigurationValues = {},
    user = currentUser(),
    platform = this.platform,
  ): DistributedFileSystem {
    const client = new DistributedFileSystem(new URL(this.uri).host, {
      conf: this.conf.with(settings),
      platform,
      user,
    });
    this.clients.push(client);
    return client;
  }

  async startNameNode(): Promise<void> {
    this.nameNode = await startNameNode(this.context({}, this.platform));
    this.conf.set('fs.defaultFS', `hdfs://127.0.0.1:${this.nameNode.address.port}`);
  }

  async stopNameNode(): Promise<void> {
    await this.nameNode?.stop();
    this.nameNode = undefined;
  }

  async addDataNode(settings: ConfigurationValues = {}, platform = this.platform): Promise<MiniDataNode> {
    const name = `user${this.dataNodes.length + 1}.storm`;
    const dataDirectory = join(this.directory, name);
    const defaults = { 'tusker.node.name': name, 'dfs.datanode.data.dir': dataDirectory, ...addresses(0, 0) };
    const node = { name, dataDirectory, platform, settings: { ...defaults, ...settings } };
    this.dataNodes.push(node);
    await this.startDataNode(node);
    return node;
  }

  async startDataNode(node: MiniDataNode): Promise<void> {
    node.daemon = await startDataNode(this.context(node.settings, node.platform));
    const { xferPort, ipcPort } = node.daemon.ports;
    node.settings = { ...node.settings, ...addresses(xferPort, ipcPort) };
  }

  async stopDataNode(node: MiniDataNode): Promise<void> {
    await node.daemon?.stop();
    node.daemon = undefined;
  }

  dataNode(name: string): MiniDataNode {
    return this.dataNodes.find((node) => node.name === name)!;
  }

  /** Until the NameNode has left safe mode, and counts every running DataNode as live. */
  async untilWritable(): Promise<void> {
    await eventually(async () => {
      const { nodes } = await this.fs.namenode.getDatanodeReport({ type: 'LIVE' });
      const live = new Set(nodes.map(({ id }) => id.nodeName));
      const { result: isSafeMode } = await this.fs.namenode.setSafeMode({ action: 'GET' });
      if (isSafeMode || this.dataNodes.some((node) => node.daemon && !live.has(node.name))) {
        throw new Error('The cluster is not writable yet');
      }
    }, this.platform.clock);
  }

  async stop(): Promise<void> {
    await Promise.all(this.clients.map((client) => client.close()));
    await Promise.all(this.dataNodes.map((node) => this.stopDataNode(node)));
    await this.stopNameNode();
  }

  private context(settings: ConfigurationValues, platform: Platform): DaemonContext {
    const log = this.options.log ?? silentLogger;
    return { conf: this.conf.with(settings), platform, log, halt: (cause) => this.halts.push(cause) };
  }
}

function addresses(dataPort: number, ipcPort: number): ConfigurationValues {
  return {
    'dfs.datanode.address': `127.0.0.1:${dataPort}`,
    'dfs.datanode.ipc.address': `127.0.0.1:${ipcPort}`,
  };
}

export async function startMiniCluster(options: MiniClusterOptions = {}): Promise<MiniCluster> {
  const cluster = new MiniCluster(options);
  await cluster.startNameNode();
  cluster.fs = cluster.client();
  await Promise.all(Array.from({ length: options.dataNodes ?? 2 }, () => cluster.addDataNode()));
  await cluster.untilWritable();
  return cluster;
}
