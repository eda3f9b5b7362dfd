import type { Chunks } from '../../../common/codecs/index.ts';
import { DataOutput, writableNamed } from '../../../common/writables/index.ts';
import { ByteWindow } from './byte-window.ts';
import { SequenceFileReader } from './reader.ts';

export { isSequenceFile } from './header.ts';

/** Each record as a line of key, tab and value. `path` is for error messages. */
export async function* printSequenceFile(path: string, chunks: Chunks): Chunks {
  const window = new ByteWindow(chunks);
  try {
    const reader = await SequenceFileReader.open(path, window);
    const keyType = writableNamed(reader.header.keyClass);
    const valueType = writableNamed(reader.header.valueClass);
    const lines = new DataOutput();
    for await (const forEach of reader.batches(window)) {
      forEach((key, value) => {
        keyType.writeText(key, lines);
        lines.writeAscii('\t');
        valueType.writeText(value, lines);
        lines.writeAscii('\n');
      });
      yield lines.take();
    }
  } finally {
    await window.close();
  }
}
