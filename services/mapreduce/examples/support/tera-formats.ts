// An input and an output format of one's own: rows of 100 bytes with nothing between them, keyed by the first 10.
import { DataInput, DataOutput, TextSlice, fileSplits, openInput, openOutputFile } from 'tusker';
import type { FileSplit, InputFormat, OutputFormat } from 'tusker';
import { badInput } from './parameters.ts';

export const KEY_BYTES = 10;
export const ROW_BYTES = 100;

/** Slices of larger buffers, so that no row is copied or decoded. */
export const teraRows = { key: TextSlice, value: TextSlice };

const nextRowStart = (offset: number): number => Math.ceil(offset / ROW_BYTES) * ROW_BYTES;

export const teraInput: InputFormat<DataInput, DataInput, FileSplit> = {
  splits: (context) => fileSplits(context),

  /** A row belongs to the split that it starts in. */
  async *read(split, context) {
    const offset = nextRowStart(split.start);
    const length = nextRowStart(split.start + split.length) - offset;
    const key = new DataInput();
    const value = new DataInput();
    const visitRows = (rows: Buffer, visit: (key: DataInput, value: DataInput) => void): void => {
      for (let at = 0; at + ROW_BYTES <= rows.length; at += ROW_BYTES) {
        visit(key.reset(rows, at, at + KEY_BYTES), value.reset(rows, at + KEY_BYTES, at + ROW_BYTES));
      }
    };
    let partOfRow: Buffer = Buffer.alloc(0);
    let bytesRead = 0;
    for await (const chunk of await openInput(context, split.path, { offset, length })) {
      // Only the row that two chunks share is copied.
      const missing = ROW_BYTES - partOfRow.length;
      const first = Buffer.concat([partOfRow, chunk.subarray(0, missing)]);
      const rest = chunk.subarray(missing);
      partOfRow = first.length < ROW_BYTES ? first : rest.subarray(rest.length - (rest.length % ROW_BYTES));
      bytesRead += chunk.length;
      yield {
        progress: bytesRead / length,
        forEach(visit) {
          visitRows(first, visit);
          visitRows(rest, visit);
        },
      };
    }
    if (partOfRow.length > 0) throw badInput(`${split.path} does not hold whole rows of ${ROW_BYTES} bytes`);
  },
};

export const teraOutput: OutputFormat<DataInput, DataInput> = {
  writesFiles: true,
  async open(context) {
    const file = await openOutputFile(context);
    const rows = new DataOutput();
    return {
      write(records) {
        rows.length = 0;
        while (records.next()) {
          TextSlice.writeText(records.key, rows);
          TextSlice.writeText(records.value, rows);
        }
        return file.write(rows.written());
      },
      close: file.close,
    };
  },
};
