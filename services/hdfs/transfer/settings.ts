import { booleanSetting } from '../../common/config/setting.ts';
import { timing } from '../settings.ts';

/** How long a client, or the previous node of a pipeline, waits for a DataNode. */
export const socketTimeout = timing('dfs.client.socket-timeout', { quick: '30s', stock: '60s' }, 'ms');

/** Read by DataNodes, and by clients, which then also ask it of DataNodes that do not have it set. */
export const syncOnClose = booleanSetting('dfs.datanode.synconclose', true);
