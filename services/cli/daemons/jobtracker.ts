import { startJobTracker } from '../../mapreduce/hosts/jobtracker/jobtracker.ts';
import { openFileSystems } from '../file-systems.ts';
import { daemonCommand } from './run-daemon.ts';

export const command = daemonCommand('jobtracker', (context) =>
  startJobTracker(context, openFileSystems(context.conf, context.platform)),
);
