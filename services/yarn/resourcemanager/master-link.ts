import type { ContainerExit } from '../containers/index.ts';
import type { AllocateResponseInput, ContainerStatus, MasterRegistration } from '../protocol/index.ts';
import type { ClusterNode, PlacedContainer } from './application.ts';

export interface News {
  readonly granted: PlacedContainer[];
  readonly completed: ContainerStatus[];
  readonly changedNodes: ClusterNode[];
}

/** One ApplicationMaster's side of the conversation: what it has said, and what it has yet to hear. */
export class MasterLink {
  registration?: MasterRegistration;
  progress = 0;
  lastResponse: AllocateResponseInput & { responseId: number } = { responseId: 0 };
  readonly avoidedHosts = new Set<string>();
  readonly granted = new Map<string, PlacedContainer>();
  private completed: ContainerStatus[] = [];
  private readonly changedNodes = new Set<ClusterNode>();
  private readonly ended = new Set<string>();
  /** Nodes keep reporting these, so that a restart of the ResourceManager cannot lose them. */
  private readonly unconfirmed = new Set<string>();
  private containersGranted = 0;

  get hasNews(): boolean {
    return this.granted.size + this.completed.length + this.changedNodes.size > 0;
  }

  nextSequence(): number {
    return ++this.containersGranted;
  }

  tellEnd(id: string, exit: ContainerExit): void {
    if (this.ended.has(id)) return;
    this.ended.add(id);
    this.unconfirmed.add(id);
    this.completed.push({ id, state: 'COMPLETE', exitCode: exit.exitCode, diagnostics: exit.diagnostics });
  }

  tellNode(node: ClusterNode): void {
    this.changedNodes.add(node);
  }

  hasEnded(id: string): boolean {
    return this.ended.has(id);
  }

  awaitsConfirmation(id: string): boolean {
    return this.unconfirmed.has(id);
  }

  /** A new request shows that the last response arrived. */
  takeNews(): News {
    for (const { id } of this.lastResponse.completed ?? []) this.unconfirmed.delete(id);
    const news = {
      granted: [...this.granted.values()],
      completed: this.completed,
      changedNodes: [...this.changedNodes],
    };
    this.granted.clear();
    this.completed = [];
    this.changedNodes.clear();
    return news;
  }
}
