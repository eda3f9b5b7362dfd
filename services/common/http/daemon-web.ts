import type { RequestListener } from 'node:http';
import type { DaemonContext } from '../daemon.ts';
import type { Listener } from '../platform/network.ts';
import { lazyHandler, sendText, startWebServer, type UpgradeListener } from './web-server.ts';

/** A daemon's figures, under the names of Hadoop's JMX beans and their attributes. */
export type Beans = Readonly<Record<string, Readonly<Record<string, number | string | boolean>>>>;

export type ReadBeans = () => Beans | Promise<Beans>;

/** What a daemon shows to people and to monitors: the console, `/jmx` and `/metrics`. */
export interface Pages {
  readonly request: RequestListener;
  readonly upgrade: UpgradeListener;
}

export interface DaemonWeb {
  /** The daemon's own services, by the first name in the path. */
  readonly routes?: Readonly<Record<string, RequestListener>>;
  readonly beans: ReadBeans;
}

/** A daemon's web port. The pages are loaded when the first one is asked for. */
export function startDaemonWeb(
  context: DaemonContext,
  port: number,
  { routes = {}, beans }: DaemonWeb,
): Promise<Listener> {
  let opened: Promise<Pages> | undefined;
  const pages = async (): Promise<Pages | undefined> => (opened ??= context.openPages?.(beans));
  const notFound: RequestListener = (_, response) => sendText(response, 404, 'Not found');
  const page = lazyHandler(async () => (await pages())?.request ?? notFound);
  const own = new Map(Object.entries(routes));

  return startWebServer(
    context,
    port,
    (request, response) => (own.get(request.url?.split(/[/?]/, 2)[1] ?? '') ?? page)(request, response),
    (request, socket, head) => {
      pages()
        .then((loaded) => (loaded ? loaded.upgrade(request, socket, head) : void socket.destroy()))
        .catch(() => socket.destroy());
    },
  );
}
