import { ROLES, type Role } from '../roles.ts';

export type DaemonState = 'running' | 'paused' | 'down';

export type Damage = 'corrupt' | 'delete';

/** What can be done to one daemon from beside it. An order that would change nothing is no error. */
export type Order =
  | { readonly action: 'kill' | 'pause' | 'resume' | 'start' }
  | { readonly action: Damage; readonly blockId: number };

const FIRST_PORT = 7300;
const ROLE_NAMES = Object.keys(ROLES);

/** These ports are never published. */
export function keeperPort(role: Role): number {
  return FIRST_PORT + ROLE_NAMES.indexOf(role);
}

export function isKeeperPort(port = 0): boolean {
  return port >= FIRST_PORT && port < FIRST_PORT + ROLE_NAMES.length;
}
