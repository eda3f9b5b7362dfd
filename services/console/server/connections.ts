import { formatAddress, type Address } from '../../common/address.ts';
import { connectTimeout, rpcTimeout } from '../../common/config/core-settings.ts';
import type { FileSystem } from '../../common/fs/file-system.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import type { Protocol, Proxy } from '../../common/rpc/protocol.ts';
import { nameServiceId } from '../../hdfs/namenode/settings.ts';
import { InspectionProtocol } from '../../hdfs/protocol/inspection-protocol.ts';
import { nameNodeLocations } from '../../hdfs/settings.ts';
import { frameworkOf, masterWait } from '../../mapreduce/hosts/settings.ts';
import { resourceManagerWait } from '../../yarn/settings.ts';
import type { JobSource } from './jobs/job-source.ts';
import { NO_JOBS } from './jobs/no-jobs.ts';
import { TrackerJobs } from './jobs/tracker-jobs.ts';
import { YarnJobs } from './jobs/yarn-jobs.ts';

/** A page should say that a master is away, and not wait for it as a job's client would. */
export const IMPATIENT = {
  [rpcTimeout.key]: '8000',
  [connectTimeout.key]: '3000',
  [masterWait.key]: '0',
  [resourceManagerWait.key]: '0',
};

/**
 * The console is a client of the cluster, so that every daemon can serve all of it and no link leaves the port
 * that the browser came by. These are the connections of one feed or request, each opened when first used.
 */
export class Connections {
  private readonly fileSystems: FileSystems;
  private readonly clients = new Map<string, RpcClient>();
  private source: JobSource | undefined;

  constructor(base: FileSystems, settings: Readonly<Record<string, string>> = {}) {
    this.fileSystems = base.with({ conf: base.context.conf.with(settings) });
  }

  get namenode(): Proxy<typeof InspectionProtocol> {
    return this.proxy(InspectionProtocol, this.nameNodeAddress, 'the NameNode');
  }

  get jobs(): JobSource {
    const framework = frameworkOf(this.fileSystems.context.conf);
    if (framework === 'local') return NO_JOBS;
    return (this.source ??= new (framework === 'yarn' ? YarnJobs : TrackerJobs)(this.fileSystems));
  }

  /** Paths from a page go only to this, so that none can name the daemon's own disk. */
  async hdfs(): Promise<FileSystem> {
    return (await this.fileSystems.resolve(`hdfs://${formatAddress(this.nameNodeAddress)}/`)).fs;
  }

  proxy<P extends Protocol>(protocol: P, address: Address, peerName: string): Proxy<P> {
    const key = formatAddress(address);
    const client = this.clients.get(key) ?? new RpcClient({ ...this.fileSystems.context, address, peerName });
    this.clients.set(key, client);
    return client.proxy(protocol);
  }

  async close(): Promise<void> {
    for (const client of this.clients.values()) client.close();
    await Promise.allSettled([this.source?.close(), this.fileSystems.close()]);
  }

  /** In a federation, the daemon's own NameNode, or else the first. */
  private get nameNodeAddress(): Address {
    const { conf } = this.fileSystems.context;
    const locations = nameNodeLocations(conf);
    return (locations.find(({ nameService }) => nameService === conf.get(nameServiceId)) ?? locations[0]).rpc;
  }
}
