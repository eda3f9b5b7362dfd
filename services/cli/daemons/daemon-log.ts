import { join } from 'node:path';
import log4js, { type Appender } from 'log4js';
import { logName } from '../../cluster/log-files.ts';
import { ROLES, type Role } from '../../cluster/roles.ts';
import type { Configuration } from '../../common/config/configuration.ts';
import { nodeName } from '../../common/config/core-settings.ts';
import { choiceSetting } from '../../common/config/setting.ts';
import type { Logger } from '../../common/logging.ts';

const logLevel = choiceSetting('tusker.log.level', ['debug', 'info', 'warn', 'error'], 'info');

const DAYS_KEPT = 30;
const layout = { type: 'pattern', pattern: '%d{yyyy-MM-dd hh:mm:ss,SSS} %p %c: %m' };

export interface DaemonLog extends Logger {
  /** Undefined when it goes only to stdout. */
  readonly file?: string;
  flush(): Promise<void>;
}

/** Logs to a daily file when HADOOP_LOG_DIR is set, and to stdout unless that is an `.out` file beside it. */
export function openDaemonLog(role: Role, conf: Configuration, inBackground: boolean): DaemonLog {
  const directory = process.env.HADOOP_LOG_DIR;
  const appenders: Record<string, Appender> = {};
  const filename = directory && join(directory, `${logName(role, conf.get(nodeName))}.log`);
  if (filename) {
    appenders.file = { type: 'dateFile', filename, numBackups: DAYS_KEPT, mode: 0o644, layout };
  }
  if (!directory || !inBackground) appenders.stdout = { type: 'stdout', layout };
  log4js.configure({
    appenders,
    categories: { default: { appenders: Object.keys(appenders), level: conf.get(logLevel) } },
    disableClustering: true,
  });

  const logger = log4js.getLogger(ROLES[role].title);
  // '%s' keeps a percent sign in a path from being read as a format.
  const at =
    (level: string) =>
    (message: string, cause?: unknown): void =>
      logger.log(level, '%s', message, ...(cause === undefined ? [] : [cause]));
  return {
    file: filename || undefined,
    debug: at('debug'),
    info: at('info'),
    warn: at('warn'),
    error: at('error'),
    flush: () => new Promise((resolve) => log4js.shutdown(() => resolve())),
  };
}
