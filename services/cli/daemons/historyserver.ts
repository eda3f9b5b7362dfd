import { startHistoryServer } from '../../yarn/historyserver/history-server.ts';
import { openFileSystems } from '../file-systems.ts';
import { daemonCommand } from './run-daemon.ts';

export const command = daemonCommand('historyserver', (context) =>
  startHistoryServer(context, openFileSystems(context.conf, context.platform)),
);
