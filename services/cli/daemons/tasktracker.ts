import { startTaskTracker } from '../../mapreduce/hosts/tasktracker/tasktracker.ts';
import { openFileSystems } from '../file-systems.ts';
import { daemonCommand } from './run-daemon.ts';

export const command = daemonCommand('tasktracker', (context) =>
  startTaskTracker(context, openFileSystems(context.conf, context.platform)),
);
