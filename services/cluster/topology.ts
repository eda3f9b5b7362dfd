import type { Configuration } from '../common/config/configuration.ts';
import { illegalArgument } from '../common/errors.ts';
import { frameworkOf } from '../mapreduce/hosts/settings.ts';
import type { Role } from './roles.ts';

export const FRAMEWORKS = ['classic', 'yarn', 'none'] as const;

/** What runs jobs: a JobTracker, YARN, or with `none` only the client itself. */
export type Framework = (typeof FRAMEWORKS)[number];

export const DEFAULT_FRAMEWORK: Framework = 'yarn';

const MAX_WORKERS = 100;
const MAX_NAME_NODES = 10;

export interface Topology {
  /** The first runs every master but the SecondaryNameNode, which runs on the last. */
  readonly masters: readonly string[];
  readonly workers: readonly string[];
  readonly framework: Framework;
  /** More than one makes a federation of ns1, ns2 and so on. */
  readonly nameNodes: number;
}

/** One daemon of a cluster. No host runs a role twice. */
export interface Placement {
  readonly role: Role;
  readonly host: string;
  readonly nameService?: string;
}

const FRAMEWORK_ROLES: Record<Framework, { master: Role[]; worker: Role[] }> = {
  classic: { master: ['jobtracker'], worker: ['tasktracker'] },
  yarn: { master: ['resourcemanager', 'historyserver'], worker: ['nodemanager'] },
  none: { master: [], worker: [] },
};

/** With which master each kind of worker registers. */
export const MASTER_OF: Partial<Record<Role, Role>> = {
  datanode: 'namenode',
  tasktracker: 'jobtracker',
  nodemanager: 'resourcemanager',
};

export function isWorkerRole(role: Role): boolean {
  return role in MASTER_OF;
}

export function rolesOf(framework: Framework): Role[] {
  return [...FRAMEWORK_ROLES[framework].master, ...FRAMEWORK_ROLES[framework].worker];
}

export function configuredFramework(conf: Configuration): Framework {
  const name = frameworkOf(conf);
  return name === 'local' ? 'none' : name;
}

/** The daemons of a role, or the one on `host`, which may be a short name. Fails if there is none. */
export function selectDaemons(all: readonly Placement[], role: Role, host?: string): Placement[] {
  const chosen = all.filter(
    (daemon) => daemon.role === role && (host === undefined || `${daemon.host}.`.startsWith(`${host}.`)),
  );
  if (chosen.length > 0) return chosen;
  const roles = [...new Set(all.map((daemon) => daemon.role))].join(', ');
  throw illegalArgument(
    `This cluster has no ${role}${host ? ` on ${host}` : `. It runs ${roles}; --framework chooses others`}`,
  );
}

export function isSameDaemon(one: Placement, other: Placement): boolean {
  return one.role === other.role && one.host === other.host;
}

export function among(daemons: readonly Placement[]): (daemon: Placement) => boolean {
  return (daemon) => daemons.some((each) => isSameDaemon(each, daemon));
}

export function placeDaemons({ masters, workers, framework, nameNodes }: Topology): Placement[] {
  checkCount('NameNodes', nameNodes, MAX_NAME_NODES);
  checkCount('workers', workers.length, MAX_WORKERS);
  const roles = FRAMEWORK_ROLES[framework];
  const nameSpaces = Array.from({ length: nameNodes }, (_, index): Placement[] => {
    const service = nameNodes > 1 ? { nameService: `ns${index + 1}` } : {};
    const hosts = index === 0 ? masters : [`nn${index + 1}.storm`];
    return [
      { role: 'namenode', host: hosts[0], ...service },
      { role: 'secondarynamenode', host: hosts[hosts.length - 1], ...service },
    ];
  });
  return [
    ...nameSpaces.flat(),
    ...roles.master.map((role) => ({ role, host: masters[0] })),
    ...workers.flatMap((host) => ['datanode' as const, ...roles.worker].map((role) => ({ role, host }))),
  ];
}

/** The first `count` of `workers`, filled up with user3.storm and so on. */
export function resizeWorkers(workers: readonly string[], count: number): string[] {
  checkCount('workers', count, MAX_WORKERS);
  const resized = new Set(workers.slice(0, count));
  for (let number = 1; resized.size < count; number++) resized.add(`user${number}.storm`);
  return [...resized];
}

function checkCount(what: string, count: number, most: number): void {
  if (Number.isInteger(count) && count >= 1 && count <= most) return;
  throw illegalArgument(`The number of ${what} must be from 1 to ${most}, not ${count}`);
}
