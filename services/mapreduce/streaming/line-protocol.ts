import type { Configuration } from '../../common/config/configuration.ts';
import { DataInput, DataOutput } from '../../common/writables/index.ts';
import type { Emitter } from '../api/context.ts';
import { findField } from '../formats/key-fields/key-fields.ts';
import { forEachLine } from '../formats/lines.ts';
import type { LineSettings } from './settings.ts';

const LF = 0x0a;

/** A line's offset, or bytes. */
export type Key = number | DataInput;

/** Gathers records as the lines of a script's input. */
export class LineWriter {
  private readonly out = new DataOutput(64 * 1024);
  private readonly separator: DataInput;

  constructor(conf: Configuration, settings: LineSettings) {
    this.separator = new DataInput(Buffer.from(conf.get(settings.inputSeparator)));
  }

  get length(): number {
    return this.out.length;
  }

  writeRecord(key: Key, value: DataInput): void {
    if (typeof key === 'number') this.out.writeAscii(String(key));
    else this.out.writeRest(key);
    this.out.writeRest(this.separator);
    this.writeValue(value);
  }

  writeValue(value: DataInput): void {
    this.out.writeRest(value);
    this.out.writeByte(LF);
  }

  /** The lines so far, valid until the next write. */
  drain(): Buffer {
    const lines = this.out.written();
    this.out.length = 0;
    return lines;
  }
}

/** Gives a function that cuts a script's lines into keys and values, and writes them to `output`. */
export function lineReader(
  conf: Configuration,
  settings: LineSettings,
  output: Emitter<DataInput, DataInput>,
): (lines: Buffer) => void {
  const separator = Buffer.from(conf.get(settings.outputSeparator));
  const valueField = Math.max(1, conf.get(settings.outputKeyFields)) + 1;
  const key = new DataInput();
  const value = new DataInput();
  return (lines) =>
    forEachLine(lines, (start, end) => {
      const valueStart = findField(lines, start, end, separator, valueField);
      key.reset(lines, start, valueStart < 0 ? end : valueStart - separator.length);
      output.write(key, value.point(key, valueStart < 0 ? end : valueStart, end));
    });
}
