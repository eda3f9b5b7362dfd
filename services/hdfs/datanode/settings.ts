import {
  addressSetting,
  durationSetting,
  integerSetting,
  listSetting,
  sizeSetting,
  textSetting,
} from '../../common/config/setting.ts';
import { timing } from '../settings.ts';

export const dataDirectories = listSetting('dfs.datanode.data.dir', '${hadoop.tmp.dir}/dfs/data');
export const toleratedFailedVolumes = integerSetting('dfs.datanode.failed.volumes.tolerated', 0);

/** Left free on the disk of each data directory. */
export const reservedSpace = sizeSetting('dfs.datanode.du.reserved', '1g');

/** The most that each data directory may hold, so that nodes which share a disk can differ in how full they are. */
export const volumeCapacity = sizeSetting('tusker.datanode.capacity');

export const dataAddress = addressSetting('dfs.datanode.address', '127.0.0.1:9866');
export const ipcAddress = addressSetting('dfs.datanode.ipc.address', '127.0.0.1:9867');
export const httpAddress = addressSetting('dfs.datanode.http.address', '127.0.0.1:9864');
export const rack = textSetting('tusker.node.rack');

/** Where clients outside the cluster's network reach this node. A port that is not set is the node's own. */
export const publishedHost = textSetting('tusker.published.host');
export const publishedDataPort = integerSetting('tusker.published.datanode.port');
export const publishedIpcPort = integerSetting('tusker.published.datanode.ipc.port');
export const publishedHttpPort = integerSetting('tusker.published.datanode.http.port');

export const maxTransfers = integerSetting('dfs.datanode.max.transfer.threads', 4096);

/** How long a client may leave its connection idle, or leave data unread. */
export const clientTimeout = durationSetting('dfs.datanode.socket.write.timeout', '8m', 'ms');

export const fullReportInterval = timing('dfs.blockreport.intervalMsec', { quick: '1h', stock: '6h' }, 'ms');
export const scanPeriod = timing('dfs.datanode.scan.period.hours', { quick: '24h', stock: '504h' }, 'h');
export const scanRate = sizeSetting('dfs.block.scanner.volume.bytes.per.second', '8m');
export const quarantinePeriod = durationSetting('tusker.datanode.quarantine.period', '1h', 's');
