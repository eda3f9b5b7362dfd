import type { Chunks } from '../../common/codecs/index.ts';
import type { LineCutter } from './lines.ts';

/** A stream's bytes, regrouped so that no line is cut between two buffers. */
export async function* wholeLines(chunks: Chunks, cutter: LineCutter): Chunks {
  for await (const chunk of chunks) yield* cutter.push(chunk);
  yield* cutter.end();
}
