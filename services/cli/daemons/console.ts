import { ROLES, type Role } from '../../cluster/roles.ts';
import type { DaemonContext } from '../../common/daemon.ts';
import type { Pages, ReadBeans } from '../../common/http/daemon-web.ts';
import { openConsole } from '../../console/server/console.ts';

/** The console as one daemon serves it. */
export function consoleOf(
  role: Role,
  context: DaemonContext,
  logFile: string | undefined,
  beans: ReadBeans,
): Pages {
  return openConsole({ context, title: ROLES[role].title, logFile, beans });
}
