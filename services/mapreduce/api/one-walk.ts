import { illegalArgument } from '../../common/errors.ts';

const notAnArray = (problem: string): Error =>
  illegalArgument(`A key's values ${problem}. For an array of them, keep [...values]`);

/** A key's values. It refuses the slips that would otherwise give no records, or NaN, without a word. */
export abstract class OneWalk<V> implements IterableIterator<V> {
  protected wasWalked = false;

  abstract next(): IteratorResult<V>;

  [Symbol.iterator](): this {
    if (this.wasWalked) throw notAnArray('can be walked only once');
    return this;
  }

  get length(): never {
    throw notAnArray('have no length');
  }

  get size(): never {
    throw notAnArray('have no size');
  }
}
