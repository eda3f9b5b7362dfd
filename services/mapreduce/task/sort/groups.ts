import { DataInput, DataOutput } from '../../../common/writables/index.ts';
import { OneWalk } from '../../api/one-walk.ts';
import type { RecordTypes } from '../../api/output-format.ts';
import { compareBytes, SortKeys, type Ordering } from './key-order.ts';
import type { SortedCursor } from './records.ts';

const WATCHED_VALUES = 4;

export interface GroupWatcher {
  /** Told of each group's first few values. */
  addValue(value: DataInput): void;
  endGroup(key: DataInput, size: number): void;
}

export interface GroupOptions {
  readonly types: RecordTypes<unknown, unknown>;
  /** Left out when only keys with the same bytes are equal. */
  readonly ordering: Ordering | undefined;
  /** Told each time the cursor moves, with the number of records that it moved to. */
  readonly onRecords: (count: number) => void;
  readonly watcher?: GroupWatcher;
}

/** Cuts sorted records into groups of equal keys. It is also the iterator over the current group's values. */
export class Groups extends OneWalk<unknown> {
  private readonly keyCopy = new DataOutput();
  private readonly firstKey = new DataInput();
  private readonly keyReader = new DataInput();
  private readonly readValue: (input: DataInput) => unknown;
  private hasRecord = false;
  private isInGroup = false;
  private repeatsLeft = 0;
  private valueStart = 0;
  private groupSize = 0;
  /** For the group's first key and for the others, if the ordering has sort keys. */
  private readonly sortKeys: { readonly first: SortKeys; readonly other: SortKeys } | undefined;
  private firstSortKey: DataInput | undefined;

  constructor(
    readonly records: SortedCursor,
    private readonly options: GroupOptions,
  ) {
    super();
    this.readValue = options.types.value.read;
    const order = options.ordering?.sortKeys;
    this.sortKeys = order && { first: new SortKeys(order), other: new SortKeys(order) };
    this.move();
  }

  /** Skips what is left of the current group. */
  nextGroup(): boolean {
    while (this.isInGroup) this.moveInGroup();
    if (!this.hasRecord) return false;
    const { keyCopy } = this;
    keyCopy.length = 0;
    keyCopy.writeRest(this.records.key);
    this.firstKey.point(keyCopy, 0, keyCopy.length);
    this.firstSortKey = undefined;
    this.isInGroup = true;
    this.wasWalked = false;
    this.groupSize = this.repeatsLeft = this.records.repeats;
    this.options.watcher?.addValue(this.records.value);
    return true;
  }

  /** The group's first key. */
  readKey(): unknown {
    return this.options.types.key.read(this.keyReader.point(this.keyCopy, 0, this.keyCopy.length));
  }

  /** Leaves `records` on the group's next record. */
  nextRecord(): boolean {
    if (this.repeatsLeft === 0 && !(this.isInGroup && this.moveInGroup())) return false;
    this.repeatsLeft--;
    this.records.value.position = this.valueStart;
    return true;
  }

  next(): IteratorResult<unknown> {
    const done = !this.nextRecord();
    if (done) this.wasWalked = true;
    // One object literal, which the optimiser then need not allocate.
    return { done, value: done ? undefined : this.readValue(this.records.value) };
  }

  private move(): void {
    const { records } = this;
    this.hasRecord = records.next();
    if (!this.hasRecord) return;
    this.valueStart = records.value.position;
    this.options.onRecords(records.repeats);
  }

  private moveInGroup(): boolean {
    this.move();
    const { firstKey, records } = this;
    this.isInGroup = this.hasRecord && this.belongs(records.key);
    this.repeatsLeft = this.isInGroup ? records.repeats : 0;
    if (!this.isInGroup) this.options.watcher?.endGroup(firstKey, this.groupSize);
    else if ((this.groupSize += records.repeats) <= WATCHED_VALUES)
      this.options.watcher?.addValue(records.value);
    return this.isInGroup;
  }

  private belongs(key: DataInput): boolean {
    const { firstKey, sortKeys } = this;
    if (firstKey.remaining === key.remaining && compareBytes(firstKey, key) === 0) return true;
    if (!sortKeys) return this.options.ordering?.compare(firstKey, key) === 0;
    this.firstSortKey ??= sortKeys.first.of(firstKey);
    return compareBytes(this.firstSortKey, sortKeys.other.of(key)) === 0;
  }
}
