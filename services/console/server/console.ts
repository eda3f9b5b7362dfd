import express from 'express';
import type { DaemonContext } from '../../common/daemon.ts';
import type { Pages, ReadBeans } from '../../common/http/daemon-web.ts';
import { monitoring } from './monitoring.ts';

export interface ConsoleOptions {
  readonly context: DaemonContext;
  readonly title: string;
  readonly logFile?: string;
  readonly beans: ReadBeans;
}

export function openConsole({ title, beans }: ConsoleOptions): Pages {
  const app = express()
    .use(monitoring(beans))
    .get('/', (_, response) => void response.send(`<title>${title}</title>`));
  return { request: app, upgrade: (_, socket) => socket.destroy(), close: () => Promise.resolve() };
}
