/** The WebHDFS operations that move data, which a NameNode sends on to a DataNode. */
import { formatAddress } from '../../common/address.ts';
import { ioError } from '../../common/errors.ts';
import { shuffled, type Random } from '../../common/platform/random.ts';
import { transferAddress, type DatanodeId, type DatanodeInfo } from '../protocol/blocks.ts';
import { locateBlocks, type NameNodeProxy } from './namenode-operations.ts';
import { WEBHDFS_PREFIX, type WebHdfsRequest } from './request.ts';

/** A node whose last heartbeat is this much older than another's may have just died. */
const HEARTBEAT_LAG_MS = 3500;

export interface RedirectContext {
  readonly liveNodes: () => Promise<DatanodeInfo[]>;
  readonly random: Random;
  readonly nameService: string | undefined;
}

/** A NameNode's answer that names the URL at which to go on. */
export class Redirect {
  constructor(readonly location: string) {}
}

export function dataRedirects({
  liveNodes,
  random,
  nameService,
}: RedirectContext): Record<
  'toReader' | 'toWriter',
  (request: WebHdfsRequest, namenode: NameNodeProxy) => Promise<Redirect>
> {
  async function likelyAlive(): Promise<DatanodeInfo[]> {
    const nodes = (await liveNodes()).filter(({ adminState }) => adminState === 'NORMAL');
    const latest = Math.max(...nodes.map(({ lastUpdate }) => lastUpdate));
    return shuffled(
      random,
      nodes.filter(({ lastUpdate }) => lastUpdate > latest - HEARTBEAT_LAG_MS),
    );
  }

  async function redirect(request: WebHdfsRequest, preferred: DatanodeInfo[]): Promise<Redirect> {
    const excluded = request.list('excludedatanodes');
    const isAllowed = ({ id }: DatanodeInfo): boolean =>
      ![id.hostName, webAuthority(id), formatAddress(transferAddress(id))].some((name) =>
        excluded.includes(name),
      );
    const node = preferred.find(isAllowed) ?? (await likelyAlive()).find(isAllowed);
    if (!node) throw ioError('No DataNode is available to move the data. Are the workers running?');

    const parameters = new URLSearchParams(request.parameters);
    parameters.delete('noredirect');
    if (nameService) parameters.set('nameservice', nameService);
    const path = request.path.split('/').map(encodeURIComponent).join('/');
    return new Redirect(`http://${webAuthority(node.id)}${WEBHDFS_PREFIX}${path}?${parameters.toString()}`);
  }

  return {
    async toReader(request, namenode) {
      const { blocks, fileLength, underConstruction } = await locateBlocks(request, namenode, 1);
      const offset = request.integer('offset') ?? 0;
      if (offset > fileLength && !underConstruction) {
        throw ioError(`Offset=${offset} out of the range [0, ${fileLength}); OPEN, path=${request.path}`);
      }
      return redirect(request, blocks[0]?.locations ?? []);
    },
    toWriter: (request) => redirect(request, []),
  };
}

function webAuthority({ hostName, infoPort }: DatanodeId): string {
  return formatAddress({ host: hostName, port: infoPort });
}
