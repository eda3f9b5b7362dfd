import type { Configuration } from '../../common/config/configuration.ts';
import { nodeAddress, nodeName } from '../../common/config/core-settings.ts';
import type { DatanodeId } from '../protocol/blocks.ts';
import { publishedDataPort, publishedHost, publishedHttpPort, publishedIpcPort } from './settings.ts';

export type Ports = Pick<DatanodeId, 'xferPort' | 'ipcPort' | 'infoPort'>;

const IP_ADDRESS = /^[\d.]+$|:/;

/** `seenFrom` is the IP address from which the NameNode sees this node call. */
export function describeNode(
  conf: Configuration,
  datanodeUuid: string,
  ports: Ports,
  seenFrom: string,
): { id: DatanodeId; published?: DatanodeId } {
  const hostName = conf.get(nodeAddress);
  const ipAddr = IP_ADDRESS.test(hostName) ? hostName : seenFrom;
  const id = { ...ports, datanodeUuid, hostName, ipAddr, nodeName: conf.get(nodeName) };
  const host = conf.get(publishedHost);
  if (!host) return { id };
  const published = {
    ...id,
    hostName: host,
    ipAddr: host,
    xferPort: conf.get(publishedDataPort) ?? ports.xferPort,
    ipcPort: conf.get(publishedIpcPort) ?? ports.ipcPort,
    infoPort: conf.get(publishedHttpPort) ?? ports.infoPort,
  };
  return { id, published };
}
