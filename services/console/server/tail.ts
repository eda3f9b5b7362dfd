export const TAIL_BYTES = 64 * 1024;

/** The end of a log, from the start of a line, with `…` in place of what is left out. */
export async function tailOf(chunks: AsyncIterable<string | Uint8Array>): Promise<string> {
  let kept = Buffer.alloc(0);
  for await (const chunk of chunks)
    kept = Buffer.concat([kept, Buffer.from(chunk)]).subarray(-TAIL_BYTES - 1);
  if (kept.length <= TAIL_BYTES) return kept.toString();
  const lineEnd = kept.subarray(0, TAIL_BYTES / 2).indexOf('\n');
  return `…\n${kept.subarray(lineEnd + 1).toString()}`;
}
