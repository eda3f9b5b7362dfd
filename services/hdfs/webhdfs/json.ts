/** The JSON forms that WebHDFS clients read. */
import { formatAddress } from '../../common/address.ts';
import {
  transferAddress,
  type DatanodeInfo,
  type LocatedBlock,
  type LocatedBlocks,
} from '../protocol/blocks.ts';
import type { HdfsFileStatus } from '../protocol/file-messages.ts';

export function fileStatusJson(status: HdfsFileStatus): object {
  return {
    accessTime: status.accessTime,
    blockSize: status.blockSize,
    childrenNum: Math.max(status.childCount, 0),
    fileId: status.fileId,
    group: status.group,
    length: status.length,
    modificationTime: status.modificationTime,
    owner: status.owner,
    pathSuffix: status.name.toString(),
    permission: status.permission.mode.toString(8),
    replication: status.replication,
    storagePolicy: 0,
    type: status.type,
  };
}

const transferName = ({ id }: DatanodeInfo): string => formatAddress(transferAddress(id));

export function blockLocationJson({ block, offset, corrupt, locations, storageTypes }: LocatedBlock): object {
  return {
    cachedHosts: [],
    corrupt,
    hosts: locations.map(({ id }) => id.hostName),
    length: block.numBytes,
    names: locations.map(transferName),
    offset,
    storageTypes,
    topologyPaths: locations.map((node) => `${node.location}/${transferName(node)}`),
  };
}

function locatedBlockJson({ block, offset, corrupt, locations, storageTypes }: LocatedBlock): object {
  const { poolId, ...identity } = block;
  return {
    block: { blockPoolId: poolId, ...identity },
    isCorrupt: corrupt,
    startOffset: offset,
    storageTypes,
    cachedLocations: [],
    locations: locations.map((node) => {
      const { ipAddr, hostName, datanodeUuid, xferPort, infoPort, ipcPort } = node.id;
      const name = transferName(node);
      return {
        ipAddr,
        hostName,
        name,
        storageID: datanodeUuid,
        xferPort,
        infoPort,
        ipcPort,
        networkLocation: node.location,
      };
    }),
  };
}

/** What Java clients before 3.4 ask for. */
export function locatedBlocksJson(located: LocatedBlocks): object {
  return {
    fileLength: located.fileLength,
    isLastBlockComplete: located.isLastBlockComplete,
    isUnderConstruction: located.underConstruction,
    lastLocatedBlock: located.lastBlock ? locatedBlockJson(located.lastBlock) : null,
    locatedBlocks: located.blocks.map(locatedBlockJson),
  };
}
