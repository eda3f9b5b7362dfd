import { durationSetting, listSetting, sizeSetting, textSetting, type Setting } from './setting.ts';

export const defaultFileSystem = textSetting('fs.defaultFS', 'hdfs://127.0.0.1:9000');

/** The parent of every default storage directory. Not under /tmp, whose cleaning would erase the cluster. */
export const storageRoot = textSetting('hadoop.tmp.dir', '${user.home}/.tusker/storage');

/** The name that people and schedulers see for this node. It is never looked up. */
export const nodeName = textSetting('tusker.node.name', '${host.name}');

/** The host name or IP address at which other nodes dial this one. */
export const nodeAddress = textSetting('tusker.node.address', '127.0.0.1');

/** Every daemon listens here, whatever host its own address setting names. */
export const bindHost = textSetting('tusker.bind.host', '127.0.0.1');

export const rpcTimeout = durationSetting('ipc.client.rpc-timeout.ms', 120_000, 'ms');
export const connectTimeout = durationSetting('ipc.client.connect.timeout', 20_000, 'ms');
export const maxRpcRequestBytes = sizeSetting('ipc.maximum.data.length', '128m');
export const maxRpcResponseBytes = sizeSetting('ipc.maximum.response.length', '128m');

export const umask: Setting<number> = {
  key: 'fs.permissions.umask-mode',
  fallback: '022',
  parse(text) {
    if (!/^[0-7]{1,4}$/.test(text.trim())) throw new Error('expected an octal mask, such as 022');
    return parseInt(text, 8);
  },
};

/** Sets the split size of local files. */
export const localBlockSize = sizeSetting('fs.local.block.size', '32m');

/** Names by which a browser may call the web ports, beside IP addresses, localhost and this node's own. */
export const allowedWebHosts = listSetting('tusker.web.allowed-hosts', '');
