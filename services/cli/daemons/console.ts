import { ROLES, type Role } from '../../cluster/roles.ts';
import type { DaemonContext } from '../../common/daemon.ts';
import type { Pages, ReadBeans } from '../../common/http/daemon-web.ts';
import { lazyHandler } from '../../common/http/web-server.ts';
import { openConsole } from '../../console/server/console.ts';
import { openFileSystems } from '../file-systems.ts';
import { asText } from '../fs-shell/as-text.ts';

/** The console as one daemon serves it. */
export function consoleOf(
  role: Role,
  context: DaemonContext,
  logFile: string | undefined,
  beans: ReadBeans,
): Pages {
  const { conf, platform } = context;
  return openConsole({
    ...{ context, role, logFile, beans, asText },
    titles: Object.fromEntries(Object.entries(ROLES).map(([each, { title }]) => [each, title])),
    fileSystems: openFileSystems(conf, platform),
    chaos: lazyHandler(async () => (await import('../../cluster/chaos/http.ts')).chaosHandler(role, conf)),
  });
}
