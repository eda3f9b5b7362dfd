import type { RequestListener } from 'node:http';
import type { Response } from 'express';
import { nodeAddress } from '../../common/config/core-settings.ts';
import type { DaemonContext } from '../../common/daemon.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import { loginName } from '../../common/user.ts';
import { ClientProtocol } from '../protocol/client-protocol.ts';
import { webHdfsApp } from './app.ts';
import { deletes, posts, puts, reads, type NameNodeProxy } from './namenode-operations.ts';
import { dataRedirects, Redirect } from './redirects.ts';
import type { WebHdfsRequest } from './request.ts';
import { requireHome } from './require-home.ts';

/**
 * WebHDFS as an ordinary client of the NameNode's RPC port, so both interfaces share every rule.
 * The port also decides which DataNode addresses a redirect names: the true ones or the published.
 */
export function nameNodeApp(
  context: DaemonContext,
  rpcPort: number,
  nameService: string | undefined,
): RequestListener {
  const { conf, platform, log } = context;

  async function actingAs<T>(user: string, act: (namenode: NameNodeProxy) => Promise<T> | T): Promise<T> {
    const address = { host: conf.get(nodeAddress), port: rpcPort };
    const client = new RpcClient({ address, user, conf, platform, peerName: 'the NameNode' });
    try {
      return await act(client.proxy(ClientProtocol));
    } finally {
      client.close();
    }
  }

  const { toReader, toWriter } = dataRedirects({
    liveNodes: () =>
      actingAs(loginName(), async (namenode) => (await namenode.getDatanodeReport({ type: 'LIVE' })).nodes),
    random: platform.random,
    nameService,
  });
  const operations = {
    GET: { ...reads, OPEN: toReader, GETFILECHECKSUM: toReader },
    PUT: { ...puts, CREATE: toWriter },
    POST: { ...posts, APPEND: toWriter },
    DELETE: deletes,
  };

  async function handle(request: WebHdfsRequest, response: Response): Promise<void> {
    const operation = request.choose<(typeof reads)[string]>(operations);
    const reply = await actingAs(request.user, async (namenode) => {
      if (request.http.method === 'GET')
        await requireHome(request, async (path) => (await namenode.getFileInfo({ path })).status);
      return operation(request, namenode);
    });
    if (!reply) response.end();
    else if (!(reply instanceof Redirect)) response.json(reply);
    else if (request.flag('noredirect')) response.json({ Location: reply.location });
    else response.status(307).set('Location', reply.location).end();
  }

  return webHdfsApp(log, handle);
}
