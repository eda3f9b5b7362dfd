import { userInfo } from 'node:os';

export function loginName(): string {
  return userInfo().username;
}

/** The name under which a client acts. As in Hadoop's simple authentication, servers take it on trust. */
export function currentUser(): string {
  return process.env.HADOOP_USER_NAME || loginName();
}
