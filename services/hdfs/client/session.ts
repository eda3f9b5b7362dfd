import type { Address } from '../../common/address.ts';
import { nodeName } from '../../common/config/core-settings.ts';
import type { FileSystemContext } from '../../common/fs/file-systems.ts';
import type { Clock } from '../../common/platform/clock.ts';
import type { DatanodeInfo } from '../protocol/blocks.ts';
import { BufferPool } from '../transfer/buffer-pool.ts';
import { Dialer } from '../transfer/dialer.ts';
import { socketTimeout } from '../transfer/settings.ts';
import type { NameNodeConnection, NameNodeProxy } from './namenode-connection.ts';
import { useDatanodeHostname } from './settings.ts';

/** What the readers and writers of one client share. */
export class Session {
  readonly namenode: NameNodeProxy;
  readonly clock: Clock;
  readonly dialer: Dialer;
  readonly buffers = new BufferPool();
  readonly timeoutMs: number;
  /** The node on which this client runs. */
  readonly nodeName: string;
  private readonly usesHostnames: boolean;

  constructor(
    readonly connection: NameNodeConnection,
    readonly context: FileSystemContext,
  ) {
    const { conf, platform } = context;
    this.namenode = connection.proxy;
    this.clock = platform.clock;
    this.dialer = new Dialer(platform);
    this.timeoutMs = socketTimeout(conf);
    this.nodeName = conf.get(nodeName);
    this.usesHostnames = conf.get(useDatanodeHostname);
  }

  addressOf({ id }: DatanodeInfo, port = id.xferPort): Address {
    return { host: this.usesHostnames ? id.hostName : id.ipAddr, port };
  }
}
