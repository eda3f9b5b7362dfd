/** One client's calls that made an edit, in the order of their ids, each with a number that rebuilds its reply. */
export interface CallHistory {
  readonly callIds: number[];
  readonly results: number[];
}

/** A client that has made this many later changes is no longer waiting for the earlier one. */
const CALLS_KEPT_PER_CLIENT = 50_000;

/**
 * Lets a resent call act once. It changes only by edits, so it survives a restart. Entries age by generation:
 * each `expire` forgets the older one.
 */
export class RetryCache {
  readonly generations = [new Map<string, CallHistory>(), new Map<string, CallHistory>()];

  get isEmpty(): boolean {
    return this.generations.every((generation) => generation.size === 0);
  }

  recall(clientId: string, callId: number): number | undefined {
    for (const generation of this.generations) {
      const history = generation.get(clientId);
      if (!history) continue;
      const index = countUpTo(history.callIds, callId) - 1;
      if (index >= 0 && history.callIds[index] === callId) return history.results[index];
    }
    return undefined;
  }

  remember(clientId: string, callId: number, result: number): void {
    const [current] = this.generations;
    const history = current.get(clientId);
    if (!history) {
      current.set(clientId, { callIds: [callId], results: [result] });
      return;
    }
    const { callIds, results } = history;
    const index = countUpTo(callIds, callId);
    callIds.splice(index, 0, callId);
    results.splice(index, 0, result);
    if (callIds.length < 2 * CALLS_KEPT_PER_CLIENT) return;
    callIds.splice(0, CALLS_KEPT_PER_CLIENT);
    results.splice(0, CALLS_KEPT_PER_CLIENT);
  }

  expire(): void {
    this.generations.pop();
    this.generations.unshift(new Map());
  }
}

/** Searches from the end, where a call that arrives now belongs. */
function countUpTo(sorted: readonly number[], value: number): number {
  let count = sorted.length;
  while (count > 0 && sorted[count - 1] > value) count--;
  return count;
}
