import type { FileSystems } from '../../common/fs/file-systems.ts';
import { baseName } from '../../common/fs/path.ts';
import { historyDirectory, historyRetention, logRetention, remoteLogDirectory } from '../settings.ts';

/** Each root holds a directory for each user. Nothing of any other name is ever touched. */
const KEPT = [
  { root: remoteLogDirectory, names: /^application_\d+_\d+$/, retention: logRetention },
  { root: historyDirectory, names: /^job_\d+_\d+.*\.(jhist|xml|summary)$/, retention: historyRetention },
];

/** Removes logs and history files that are past their age. A negative age keeps them for ever. */
export async function removeExpired(fileSystems: FileSystems): Promise<void> {
  const { conf, platform } = fileSystems.context;
  for (const { root, names, retention } of KEPT) {
    const { fs, path } = await fileSystems.resolve(conf.get(root));
    if (conf.get(retention) < 0 || !(await fs.status(path))) continue;
    const cutoff = platform.clock.wallTime() - conf.get(retention);
    for (const user of (await fs.list(path)).filter((each) => each.isDirectory)) {
      for (const entry of await fs.list(user.path)) {
        if (entry.modificationTime < cutoff && names.test(baseName(entry.path)))
          await fs.delete(entry.path, { recursive: true });
      }
    }
  }
}
