import type { Application, Ask, PendingAsk } from './model.ts';

export type AskIdentity = Pick<Ask, 'priority' | 'requestId' | 'resource'>;

const keyOf = ({ requestId = 0, resource }: AskIdentity): string =>
  `${requestId}/${resource.memoryMb}/${resource.vcores}`;

export function findAsk(application: Application, identity: AskIdentity): PendingAsk | undefined {
  return application.asks.get(identity.priority)?.get(keyOf(identity));
}

export function putAsk(application: Application, ask: Ask): void {
  const { requestId = 0, onlyOnHosts = false, isMaster = false, hosts = [] } = ask;
  const wantedHosts = new Map([...hosts].filter(([, count]) => count > 0));
  const level = application.asks.get(ask.priority) ?? new Map<string, PendingAsk>();
  level.set(keyOf(ask), { ...ask, requestId, onlyOnHosts, isMaster, hosts: wantedHosts });
  application.asks.set(ask.priority, level);
  if (isMaster) application.user.wantingMaster.add(application);
  else joinByAge(application.user.wantingTasks, application);
}

/** A job that asks again, as for its reduces, does not lose its place to younger ones. */
function joinByAge(line: Set<Application>, application: Application): void {
  if (line.has(application)) return;
  const younger = [...line].filter(({ sequence }) => sequence > application.sequence);
  for (const each of younger) line.delete(each);
  for (const each of [application, ...younger]) line.add(each);
}

export function dropAsk(application: Application, identity: AskIdentity): void {
  const level = application.asks.get(identity.priority);
  level?.delete(keyOf(identity));
  if (level?.size === 0) application.asks.delete(identity.priority);
  if (application.asks.size === 0) dropAllAsks(application);
}

export function dropAllAsks(application: Application): void {
  application.asks.clear();
  application.user.wantingMaster.delete(application);
  application.user.wantingTasks.delete(application);
}

/** Only the first priority is served, so that what matters less cannot take the room that it waits for. */
export function urgentAsks(application: Application): Iterable<PendingAsk> {
  return application.asks.get(Math.min(...application.asks.keys()))?.values() ?? [];
}

/** Counts one container, granted on a host that the ask wanted or (with no name) on another. */
export function countGrant(application: Application, ask: PendingAsk, hostName: string | undefined): void {
  if (hostName !== undefined) {
    const left = (ask.hosts.get(hostName) ?? 0) - 1;
    // To the back, so that the next search meets an idler host first.
    ask.hosts.delete(hostName);
    if (left > 0) ask.hosts.set(hostName, left);
  }
  if (--ask.count === 0) dropAsk(application, ask);
}
