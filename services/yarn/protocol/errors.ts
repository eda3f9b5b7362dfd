import { errorKind, type ErrorKind } from '../../common/errors.ts';

const yarnKind = (name: string): ErrorKind => errorKind(`org.apache.hadoop.yarn.exceptions.${name}Exception`);

export const yarnError = yarnKind('Yarn');
export const applicationNotFound = yarnKind('ApplicationNotFound');
/** Tells an ApplicationMaster that it has been replaced, and must exit. */
export const attemptNotFound = yarnKind('ApplicationAttemptNotFound');
/** Tells an ApplicationMaster that the ResourceManager has restarted, so that it registers and asks again. */
export const masterNotRegistered = yarnKind('ApplicationMasterNotRegistered');
export const invalidMasterRequest = yarnKind('InvalidApplicationMasterRequest');
