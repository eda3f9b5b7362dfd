import type { InputOf } from '../../common/protobuf/index.ts';
import { ANY_HOST, DEFAULT_RACK, type ResourceRequest } from '../protocol/index.ts';
import type { Ask } from '../scheduler/index.ts';

export type MasterAsk = Pick<Ask, 'priority' | 'resource' | 'count' | 'hosts'>;

/** What an ApplicationMaster still wants, one size for each priority, and which of it is yet to be told. */
export class Demand {
  private readonly asks = new Map<number, MasterAsk>();
  private readonly untold = new Set<number>();
  private readonly toldHosts = new Map<number, ReadonlyMap<string, number>>();
  /** Priorities whose hosts the ResourceManager still has as told. A grant, or a count of 0, changes them. */
  private readonly inStep = new Set<number>();
  private avoided: readonly string[] = [];
  private toldAvoided: readonly string[] = [];

  get hasChanged(): boolean {
    return this.untold.size > 0 || this.avoided.join() !== this.toldAvoided.join();
  }

  set(ask: MasterAsk): void {
    const old = this.asks.get(ask.priority);
    this.asks.set(ask.priority, ask);
    if (ask.count !== (old?.count ?? 0)) this.untold.add(ask.priority);
  }

  /** The ResourceManager counts a grant too, but may have been told a number since that did not allow for it. */
  countGrant(priority: number): void {
    this.inStep.delete(priority);
    const ask = this.asks.get(priority);
    if (ask) this.set({ ...ask, count: Math.max(0, ask.count - 1) });
  }

  avoid(hosts: readonly string[]): void {
    this.avoided = hosts;
  }

  retell(): void {
    this.toldAvoided = [];
    this.inStep.clear();
    for (const priority of this.asks.keys()) this.untold.add(priority);
  }

  takeBlacklist(): { added: string[]; removed: string[] } {
    const [before, now] = [this.toldAvoided, this.avoided];
    this.toldAvoided = now;
    return {
      added: now.filter((host) => !before.includes(host)),
      removed: before.filter((host) => !now.includes(host)),
    };
  }

  takeRequests(): InputOf<typeof ResourceRequest>[] {
    const changed = [...this.asks.values()].filter(({ priority }) => this.untold.delete(priority));
    return changed.flatMap(({ priority, resource, count, hosts = new Map<string, number>() }) => {
      const told = this.toldHosts.get(priority) ?? new Map<string, number>();
      const dropped = [...told.keys()].filter((host) => !hosts.has(host)).map((host) => [host, 0] as const);
      // A line for every host, each time that a task starts, would cost tasks times nodes.
      const isInStep = this.inStep.has(priority);
      const news = [...hosts].filter(([host, wanted]) => !isInStep || told.get(host) !== wanted);
      this.toldHosts.set(priority, new Map(hosts));
      if (count > 0) this.inStep.add(priority);
      else this.inStep.delete(priority);
      // Apache's scheduler looks at a host only if its rack is asked for too.
      const rack = hosts.size > 0 || dropped.length > 0 ? [[DEFAULT_RACK, count] as const] : [];
      const places = new Map([...dropped, ...news, ...rack, [ANY_HOST, count]]);
      return [...places].map(([place, wanted]) => ({
        priority,
        place,
        resource,
        count: wanted,
        executionType: {},
        requestId: 0,
      }));
    });
  }
}
