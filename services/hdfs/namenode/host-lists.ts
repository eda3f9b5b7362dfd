import type { Setting } from '../../common/config/setting.ts';
import type { DaemonContext } from '../../common/daemon.ts';
import { ioError, messageOf, unsupported } from '../../common/errors.ts';
import type { HostLists } from './blocks/membership.ts';
import { excludedHostsFile, includedHostsFile, rackScriptFile, rackTableFile } from './settings.ts';

/** Reads the files that say which DataNodes may join, which are to retire, and in which rack each stands. */
export async function readHostLists({ conf, platform }: DaemonContext): Promise<HostLists> {
  if (conf.get(rackScriptFile) !== '') {
    throw unsupported(
      `Tusker runs no topology script. In place of ${rackScriptFile.key}, set ${rackTableFile.key} to a file of HOST RACK lines`,
    );
  }
  /** The words of each line, without comments. */
  const read = async (setting: Setting<string>): Promise<string[][]> => {
    const path = conf.get(setting);
    if (path === '') return [];
    const bytes = await platform.disk.readFile(path).catch((cause: unknown) => {
      throw ioError(`Cannot read ${path}, which ${setting.key} names: ${messageOf(cause)}`, { cause });
    });
    if (bytes.includes(0)) throw ioError(`${path}, which ${setting.key} names, must be saved as UTF-8`);
    const lines = bytes.toString().split(/[\r\n]/);
    return lines
      .map((line) => line.replace(/#.*/, '').match(/\S+/g) ?? [])
      .filter((words) => words.length > 0);
  };
  const racks = (await read(rackTableFile)).map((words): [string, string] => {
    if (words.length === 2) return [words[0], words[1]];
    throw ioError(`${conf.get(rackTableFile)} has the line "${words.join(' ')}", but each must be HOST RACK`);
  });
  return {
    included: new Set((await read(includedHostsFile)).flat()),
    excluded: new Set((await read(excludedHostsFile)).flat()),
    racks: new Map(racks),
  };
}
