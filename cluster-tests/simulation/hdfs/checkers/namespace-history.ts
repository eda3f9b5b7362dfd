import { TREE_MODEL } from './tree-model.ts';

const keyOf = ({ tree, results }) => `${tree} ${JSON.stringify(results)}`;

/**
 * Checks that overlapping calls are linearizable. It keeps every state that the namespace could be in: a tree,
 * and the results of those unanswered calls that have already acted.
 */
export class NamespaceHistory {
  #states = [{ tree: [], results: {} }];
  #unanswered = new Map();
  #calls = 0;

  constructor(world) {
    this.world = world;
  }

  /** A call that rejects may have acted, and may still act at any later time. */
  async record([operation, ...paths], call) {
    const id = this.#calls++;
    this.#unanswered.set(id, (tree) => TREE_MODEL[operation](tree, ...paths));
    this.world.note('namespace', `#${id} ${operation} ${paths.join(' ')}`);
    const result = await call();
    this.world.note('namespace', `#${id} gives ${result}`);
    const possible = this.#possibleStates().filter(({ results }) => id in results);
    this.#unanswered.delete(id);
    this.#states = possible.flatMap(({ tree, results: { [id]: expected, ...results } }) =>
      expected === result ? [{ tree, results }] : [],
    );
    if (this.#states.length > 0) return;
    const allowed = [...new Set(possible.map(({ results }) => results[id]))].join(' or ');
    this.world.fail(`Namespace: ${operation} ${paths.join(' ')} gave ${result}, and the model ${allowed}`);
  }

  /** For when no call is on its way any more. */
  async settle(walk) {
    await this.record(['walk'], walk);
    this.#unanswered.clear();
    this.#states = this.#states.slice(0, 1).map(({ tree }) => ({ tree, results: {} }));
  }

  #possibleStates() {
    const states = new Map(this.#states.map((state) => [keyOf(state), state]));
    for (const { tree, results } of states.values()) {
      for (const [id, act] of this.#unanswered) {
        if (id in results) continue;
        const [result, next] = act(tree);
        const state = { tree: next, results: { ...results, [id]: result } };
        states.set(keyOf(state), state);
      }
    }
    return [...states.values()];
  }
}
