import { DataInput, serialize } from '../../common/writables/index.ts';
import type { RecordCursor, RecordTypes } from '../api/output-format.ts';
import type { Segment } from '../shuffle/map-output.ts';
import type { BufferRecorder } from './buffer-recorder.ts';
import {
  bandSize,
  DETAILED_TASKS,
  LARGEST_GROUPS,
  type GroupSample,
  type Sample,
  type TaskRecording,
} from './recording.ts';
import { printAny, printStored } from './sample-text.ts';
import type { GroupWatcher } from './sort/groups.ts';
import { RecordReader } from './sort/records.ts';

const SAMPLES = 12;
const SAMPLED_PARTITIONS = 3;

type Types = RecordTypes<unknown, unknown>;

function sampleOf(
  types: Types,
  { key, value }: Pick<RecordCursor, 'key' | 'value'>,
  partition?: number,
): Sample {
  return { key: printStored(types.key, key), value: printStored(types.value, value), partition };
}

/** Makes a task's recording. Beyond its first few, a record costs one comparison. */
export class Recorder implements GroupWatcher {
  /** How many records of each stage are wanted. */
  readonly samples: number;
  buffer?: BufferRecorder;
  private sent?: number[];
  private readonly read: Sample[] = [];
  private readonly written: Sample[] = [];
  private readonly sorted: Sample[] = [];
  private readonly firstGroups: GroupSample[] = [];
  private readonly largestGroups: { key: string; size: number }[] = [];
  private values: string[] = [];
  private sizeToBeat = 0;

  constructor(
    partition: number,
    private readonly mapOutput: Types,
  ) {
    this.samples = partition < DETAILED_TASKS ? SAMPLES : 0;
  }

  addRead(key: unknown, value: unknown): void {
    this.read.push({ key: printAny(key), value: printAny(value) });
  }

  addWritten(types: Types, key: unknown, value: unknown, partitionOf?: (key: DataInput) => number): void {
    const keyBytes = serialize(types.key, key);
    const record = { key: new DataInput(keyBytes), value: new DataInput(serialize(types.value, value)) };
    this.written.push(sampleOf(types, record, partitionOf?.(new DataInput(keyBytes))));
  }

  addCopied(record: RecordCursor): void {
    this.written.push(sampleOf(this.mapOutput, record));
  }

  /** `block` is the start of one of the segments of a map's output. */
  addSorted(block: Buffer, partition: number, partitions: number): void {
    const share = this.samples / Math.min(partitions, SAMPLED_PARTITIONS);
    const end = Math.min(this.samples, this.sorted.length + share);
    const records = new RecordReader(block);
    while (this.sorted.length < end && records.next())
      this.sorted.push(sampleOf(this.mapOutput, records, partition));
  }

  setSegments(segments: readonly Segment[]): void {
    const size = bandSize(segments.length);
    const sent = (this.sent = new Array<number>(Math.ceil(segments.length / size)).fill(0));
    segments.forEach(({ storedLength }, partition) => (sent[Math.floor(partition / size)] += storedLength));
  }

  addValue(value: DataInput): void {
    if (this.firstGroups.length < this.samples) this.values.push(printStored(this.mapOutput.value, value));
  }

  endGroup(key: DataInput, size: number): void {
    if (this.firstGroups.length < this.samples) {
      this.firstGroups.push({ key: printStored(this.mapOutput.key, key), values: this.values, size });
      this.values = [];
    }
    if (size > this.sizeToBeat) this.addLargest(printStored(this.mapOutput.key, key), size);
  }

  snapshot(): TaskRecording {
    const { read, written, sorted, sent, firstGroups, largestGroups } = this;
    const buffer = this.samples > 0 ? this.buffer?.trace() : undefined;
    return { read, written, sorted, sent, firstGroups, largestGroups, buffer };
  }

  private addLargest(key: string, size: number): void {
    const { largestGroups } = this;
    largestGroups.push({ key, size });
    largestGroups.sort((a, b) => b.size - a.size).splice(LARGEST_GROUPS);
    this.sizeToBeat = largestGroups[LARGEST_GROUPS - 1]?.size ?? 0;
  }
}
