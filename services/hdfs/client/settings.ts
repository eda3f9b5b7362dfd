import {
  booleanSetting,
  choiceSetting,
  durationSetting,
  integerSetting,
} from '../../common/config/setting.ts';

export const checksumType = choiceSetting('dfs.checksum.type', ['CRC32C', 'CRC32'], 'CRC32C');
export const combineMode = choiceSetting(
  'dfs.checksum.combine.mode',
  ['MD5MD5CRC', 'COMPOSITE_CRC'],
  'MD5MD5CRC',
);
export const useDatanodeHostname = booleanSetting('dfs.client.use.datanode.hostname', false);

/** How often a reader tries all of a block's replicas again, with fresh locations. */
export const readRetries = integerSetting('dfs.client.max.block.acquire.failures', 3);

/** How long calls wait for a NameNode that has answered before, as while it restarts. */
export const nameNodePatience = durationSetting('tusker.client.namenode.patience', '60s', 's');

/** How long the first call waits. Short, so that a stopped cluster is reported at once. */
export const firstContactPatience = durationSetting(
  'tusker.client.namenode.first-contact.patience',
  '0s',
  's',
);
