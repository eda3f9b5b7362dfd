import type { Configuration } from './config/configuration.ts';
import type { Pages, ReadBeans } from './http/daemon-web.ts';
import type { Logger } from './logging.ts';
import type { Platform } from './platform/platform.ts';

/** All that a daemon gets from the outside world, so that a whole cluster fits in one process. */
export interface DaemonContext {
  readonly conf: Configuration;
  readonly platform: Platform;
  readonly log: Logger;
  /** Reports a fault that the daemon must not outlive, such as a failed sync. The caller ends it. */
  readonly halt: (cause: Error) => void;
  /** Without it, a web port serves only the daemon's own services. */
  readonly openPages?: (beans: ReadBeans) => Promise<Pages>;
}

export interface Daemon {
  /** Releases every port, timer, file and child process. */
  stop(): Promise<void>;
}
