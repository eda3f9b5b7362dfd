import { addressSetting, durationSetting, sizeSetting } from '../../common/config/setting.ts';
import { timing } from '../settings.ts';

export const checkpointPeriod = durationSetting('dfs.namenode.checkpoint.period', '1h', 's');
export const checkpointSize = sizeSetting('fs.checkpoint.size', '64m');
export const checkPeriod = timing('dfs.namenode.checkpoint.check.period', { quick: '3s', stock: '60s' }, 's');
export const secondaryHttpAddress = addressSetting('dfs.namenode.secondary.http-address', '127.0.0.1:50090');
