import { writeFileSync } from 'node:fs';
import type { Counter } from '../api/counters.ts';
import { stageOf, synchronous } from '../api/stages.ts';
import { reduceCount } from '../api/settings.ts';
import { encodeIndex, mapOutputFiles, type Segment } from '../shuffle/map-output.ts';
import type { Attempt } from './attempt.ts';
import { BufferRecorder } from './buffer-recorder.ts';
import { partitioningOf, type Partitioning } from './partitioning.ts';
import type { Level } from './recording.ts';
import { mapOutputCompression, spillBytes } from './settings.ts';
import { GroupingBuffer } from './sort/grouping-buffer.ts';
import { Groups } from './sort/groups.ts';
import { IFileWriter } from './sort/ifile-writer.ts';
import { BY_KEY, RecordBuffer, type MapBuffer } from './sort/map-buffer.ts';
import { mergeRuns, type MergeOptions } from './sort/merge.ts';
import type { FileRange, SortedCursor } from './sort/records.ts';
import type { TaskOutput } from './task-output.ts';

/** Takes a map's records, and leaves them partitioned, sorted and combined in one file with its index. */
export class Collector {
  private readonly buffer: MapBuffer;
  private readonly partitionOf: Partitioning['ofRecord'];
  private readonly partitionOfKey: Partitioning['ofKey'];
  private readonly trace: BufferRecorder;
  private readonly merging: MergeOptions;
  /** For each partition, its part of each spill. */
  private readonly spilled: FileRange[][];
  private readonly records: Counter;
  private readonly bytes: Counter;

  constructor(
    private readonly attempt: Attempt,
    private readonly output: TaskOutput,
  ) {
    const { definition, context } = attempt;
    const partitions = context.conf.get(reduceCount);
    const { ofRecord, ofKey } = partitioningOf(definition, context);
    this.partitionOf = ofRecord;
    this.partitionOfKey = ofKey;
    this.trace = attempt.recorder.buffer = new BufferRecorder(spillBytes(context.conf));
    this.merging = attempt.mergeOptions();
    this.spilled = Array.from({ length: partitions }, () => []);
    this.buffer = new (definition.combine ? GroupingBuffer : RecordBuffer)({
      memory: attempt.sortMemory,
      limitBytes: spillBytes(context.conf),
      types: definition.mapOutput,
      ordering: this.merging.ordering,
      partitions,
      partitionOf: ofKey,
    });
    this.records = attempt.taskCounter('MAP_OUTPUT_RECORDS');
    this.bytes = attempt.taskCounter('MAP_OUTPUT_BYTES');
  }

  write(key: unknown, value: unknown): void {
    const partition = this.partitionOf(key, value);
    const size = this.buffer.add(key, value, partition);
    this.bytes.value += size;
    if (++this.records.value >= this.trace.nextLook) this.record(key, value, partition);
    if (this.buffer.isFull) this.spill();
  }

  /** What is still in the buffer goes straight into the last merge. */
  async close(): Promise<void> {
    const { attempt } = this;
    const files = mapOutputFiles(attempt.outputRoot, attempt.spec.attemptId);
    const file = new IFileWriter(files.data, attempt, await mapOutputCompression(attempt.context.conf));
    const level = this.level();
    const buffered = this.buffer.drain();
    const segments = this.spilled.map((runs, partition, { length }) => {
      file.onSegmentStart = (block) => attempt.recorder.addSorted(block, partition, length);
      return this.writeSegment(file, mergeRuns(runs, this.merging, buffered(partition)));
    });
    this.trace.setMerge({ level, ...file.stored });
    attempt.recorder.setSegments(segments);
    writeFileSync(files.index, encodeIndex(segments));
    const materialized = attempt.taskCounter('MAP_OUTPUT_MATERIALIZED_BYTES');
    for (const { storedLength } of segments) materialized.increment(storedLength);
  }

  private level(): Level {
    return [this.records.value, this.buffer.usedBytes];
  }

  private record(key: unknown, value: unknown, partition: number): void {
    const { recorder, definition } = this.attempt;
    this.trace.addLevel(this.level());
    if (this.records.value > recorder.samples) return;
    recorder.addWritten(
      definition.mapOutput,
      key,
      value,
      partition === BY_KEY ? this.partitionOfKey : () => partition,
    );
  }

  private spill(): void {
    const level = this.level();
    const file = this.merging.newFile();
    const buffered = this.buffer.drain();
    this.spilled.forEach((runs, partition) => {
      const { offset, storedLength } = this.writeSegment(file, buffered(partition));
      runs.push({ path: file.path, offset, length: storedLength });
    });
    this.trace.addSpill({ level, ...file.stored });
  }

  private writeSegment(file: IFileWriter, records: SortedCursor): Segment {
    const { combine, mapOutput: types, sortBy } = this.attempt.definition;
    const inputRecords = this.attempt.taskCounter('COMBINE_INPUT_RECORDS');
    const outputRecords = this.attempt.taskCounter('COMBINE_OUTPUT_RECORDS');
    if (!combine) {
      file.copy(records);
      return file.endSegment();
    }
    const { reporter } = this.attempt;
    const groups = new Groups(records, {
      types,
      ordering: sortBy && this.merging.ordering,
      onRecords(count) {
        inputRecords.value += count;
        if (reporter.isTimeToLook()) reporter.beat();
      },
    });
    if (groups.nextGroup()) {
      const stage = stageOf(combine, 'combine');
      const context = this.output.contextFor((key, value) => {
        file.write(types, key, value);
        outputRecords.value++;
      });
      const state = synchronous(stage.setup?.(context), "A combiner's setup");
      do synchronous(stage.each(groups.readKey(), groups, context, state), 'A combiner');
      while (groups.nextGroup());
      void synchronous(stage.cleanup?.(context, state), "A combiner's cleanup");
    }
    return file.endSegment();
  }
}
