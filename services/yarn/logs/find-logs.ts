import { get, type IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { fileNotFound, messageOf } from '../../common/errors.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { baseName, childPath } from '../../common/fs/path.ts';
import type { ApplicationRef } from '../containers/container-spec.ts';
import { parseContainerId, type NodeReport } from '../protocol/index.ts';
import { storedLogsOf } from './log-bundle.ts';

const NODE_TIMEOUT_MS = 5000;

export interface ContainerLogs {
  readonly containerId: string;
  /** Its bundle; undefined if it has logged nothing. */
  open(): Promise<Readable | undefined>;
}

/** Undefined for whatever the node does not have. */
function ask({ httpAddress }: NodeReport, path: string): Promise<IncomingMessage | undefined> {
  return new Promise((resolve, reject) => {
    const request = get(
      `http://${httpAddress}${path}`,
      { agent: false, timeout: NODE_TIMEOUT_MS },
      (response) => {
        if (response.statusCode !== 200) response.resume();
        resolve(response.statusCode === 200 ? response : undefined);
      },
    );
    request.on('timeout', () => request.destroy(new Error('no answer'))).on('error', reject);
  });
}

/** In the order of their ids. Logs move from node to store, so the nodes are asked first and none is missed. */
export async function findLogs(
  application: ApplicationRef,
  nodes: readonly NodeReport[],
  fileSystems: FileSystems,
  warn: (message: string) => void,
): Promise<ContainerLogs[]> {
  const holders = new Map<string, NodeReport>();
  const survey = async (node: NodeReport): Promise<void> => {
    try {
      const response = await ask(node, '/logs');
      for (const id of response ? ((await json(response)) as string[]) : []) {
        if (parseContainerId(id).application === application.id) holders.set(id, node);
      }
    } catch (error) {
      warn(`Cannot ask ${node.name ?? node.id} for its logs: ${messageOf(error)}`);
    }
  };
  await Promise.all(nodes.map(survey));

  const { fs, path } = await fileSystems.resolve(storedLogsOf(fileSystems.context.conf, application));
  const stored = (await fs.status(path)) ? (await fs.list(path)).map((file) => baseName(file.path)) : [];
  const ids = new Set([...holders.keys(), ...stored.filter((name) => name.startsWith('container_'))]);
  return [...ids].sort().map((containerId) => ({
    containerId,
    async open() {
      const holder = holders.get(containerId);
      const live = holder && (await ask(holder, `/logs/${containerId}`));
      return (
        live ??
        fs.open(childPath(path, containerId)).catch((error: unknown) => {
          if (!fileNotFound.is(error)) throw error;
          return undefined;
        })
      );
    },
  }));
}
