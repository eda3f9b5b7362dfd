import { defineProtocol } from '../../common/rpc/protocol.ts';
import { clusterMethods } from './cluster-methods.ts';
import { namespaceMethods } from './namespace-methods.ts';
import { writeMethods } from './write-methods.ts';

/** What every HDFS client, stock or ours, speaks to the NameNode. */
export const ClientProtocol = defineProtocol('org.apache.hadoop.hdfs.protocol.ClientProtocol', 1, {
  ...namespaceMethods,
  ...writeMethods,
  ...clusterMethods,
});
export type ClientProtocol = typeof ClientProtocol;
