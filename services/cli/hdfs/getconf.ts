import { formatAddress } from '../../common/address.ts';
import type { Configuration } from '../../common/config/configuration.ts';
import * as coreSettings from '../../common/config/core-settings.ts';
import { currentKey } from '../../common/config/old-keys.ts';
import { parseSize, textSetting, type Setting } from '../../common/config/setting.ts';
import * as datanodeSettings from '../../hdfs/datanode/settings.ts';
import * as namenodeSettings from '../../hdfs/namenode/settings.ts';
import * as secondarySettings from '../../hdfs/secondary/settings.ts';
import * as hdfsSettings from '../../hdfs/settings.ts';
import { GENERAL_FAILURE, lacking, tableProgram } from '../fs-shell/program.ts';
import type { ShellCommand } from '../fs-shell/shell.ts';

/** The modules whose defaults can be asked for. */
const DECLARATIONS: object[] = [
  coreSettings,
  hdfsSettings,
  namenodeSettings,
  secondarySettings,
  datanodeSettings,
];

function isSetting(value: unknown): value is Setting<unknown> {
  return value instanceof Object && 'key' in value && 'parse' in value;
}

function valueOf(conf: Configuration, key: string): string | undefined {
  if (conf.has(key)) return conf.get(textSetting(key));
  const settings = DECLARATIONS.flatMap((declarations) => Object.values(declarations).filter(isSetting));
  const setting = settings.find((each) => each.key === currentKey(key));
  if (setting?.fallback === undefined) return undefined;
  const text = conf.get(textSetting(key, setting.fallback));
  // Scripts do arithmetic on sizes, which Hadoop's own defaults give in bytes.
  return /^\d+[kmg]$/.test(text) && setting.parse(text) === parseSize(text) ? String(parseSize(text)) : text;
}

function printing(help: string, describe: (conf: Configuration) => string): ShellCommand {
  return {
    usage: '',
    help,
    maxOperands: 0,
    run: (shell) => Promise.resolve(shell.out.line(describe(shell.conf))),
  };
}

const confKey: ShellCommand = {
  usage: '<key>',
  help: 'Print the value of a key, or its default.',
  minOperands: 1,
  maxOperands: 1,
  run(shell, { operands: [key] }) {
    const value = valueOf(shell.conf, key);
    if (!value) {
      shell.note(`Configuration ${key} is missing.`);
      shell.exitCode = GENERAL_FAILURE;
    } else shell.out.line(value);
    return Promise.resolve();
  },
};

function fixedKey(help: string, key: string): ShellCommand {
  return {
    usage: '',
    help,
    maxOperands: 0,
    run: (shell, args) => confKey.run(shell, { ...args, operands: [key] }),
  };
}

export const command = tableProgram({
  name: 'hdfs getconf',
  commands: {
    '-confKey': confKey,
    '-namenodes': printing('Print the hosts of the NameNodes.', (conf) =>
      hdfsSettings
        .nameNodeLocations(conf)
        .map(({ rpc }) => rpc.host)
        .join(' '),
    ),
    '-nnRpcAddresses': printing('Print the address of each NameNode.', (conf) =>
      hdfsSettings
        .nameNodeLocations(conf)
        .map(({ rpc }) => formatAddress(rpc))
        .join('\n'),
    ),
    '-secondaryNameNodes': printing(
      'Print the host of the SecondaryNameNode.',
      (conf) => conf.get(secondarySettings.secondaryHttpAddress).host,
    ),
    '-includeFile': fixedKey('Print the file that names the DataNodes that may join.', 'dfs.hosts'),
    '-excludeFile': fixedKey('Print the file that names the DataNodes to decommission.', 'dfs.hosts.exclude'),
  },
  unlisted: { '-backupNodes': lacking('backup nodes'), '-journalNodes': lacking('journal nodes') },
  failureCode: GENERAL_FAILURE,
  ignoreCase: true,
});
