/** The errors that are particular to HDFS. Those that any file system raises are in common/errors.ts. */
import { errorKind } from '../../common/errors.ts';

const HDFS = 'org.apache.hadoop.hdfs';

export const alreadyBeingCreated = errorKind(`${HDFS}.protocol.AlreadyBeingCreatedException`);
export const recoveryInProgress = errorKind(`${HDFS}.protocol.RecoveryInProgressException`);
export const nameQuotaExceeded = errorKind(`${HDFS}.protocol.NSQuotaExceededException`);
export const spaceQuotaExceeded = errorKind(`${HDFS}.protocol.DSQuotaExceededException`);
export const nameTooLong = errorKind(`${HDFS}.protocol.FSLimitException$PathComponentTooLongException`);
export const directoryFull = errorKind(
  `${HDFS}.protocol.FSLimitException$MaxDirectoryItemsExceededException`,
);

export const safeMode = errorKind(`${HDFS}.server.namenode.SafeModeException`);
export const leaseExpired = errorKind(`${HDFS}.server.namenode.LeaseExpiredException`);
export const notReplicatedYet = errorKind(`${HDFS}.server.namenode.NotReplicatedYetException`);

export const replicaNotFound = errorKind(`${HDFS}.server.datanode.ReplicaNotFoundException`);
export const blockMissing = errorKind(`${HDFS}.BlockMissingException`);

export const pathIsNotDirectory = errorKind('org.apache.hadoop.fs.PathIsNotDirectoryException');
