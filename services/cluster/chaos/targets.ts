import { illegalArgument } from '../../common/errors.ts';
import { isRole } from '../roles.ts';
import { selectDaemons, type Placement } from '../topology.ts';

export function hostsOf(daemons: readonly Placement[]): string[] {
  return [...new Set(daemons.map(({ host }) => host))];
}

/** The full name of `user1` or `user1.storm`. */
export function findNode(all: readonly Placement[], name: string): string {
  const hosts = hostsOf(all);
  const found = hosts.find((host) => `${host}.`.startsWith(`${name}.`));
  if (found) return found;
  throw illegalArgument(`This cluster has no node "${name}". It has ${hosts.join(', ')}`);
}

/** A target is a node (`user1`), a role (`datanode`), one daemon (`datanode@user1`), or `all`. */
export function findTarget(all: readonly Placement[], target: string): Placement[] {
  if (target === 'all') return [...all];
  const [, role = target, node] = /^(.*?)@(.*)$/s.exec(target) ?? [];
  if (isRole(role)) return selectDaemons(all, role, node === undefined ? undefined : findNode(all, node));
  if (node !== undefined) throw illegalArgument(`"${role}" is not a role, such as datanode`);
  const host = findNode(all, target);
  return all.filter((daemon) => daemon.host === host);
}

/** The inverse of `findTarget`, for one daemon. */
export function targetOf({ role, host }: Placement): string {
  return `${role}@${host}`;
}
