/** Bytes kept in the buffers in which they arrived, so that they need no copy. */
export type Pieces = readonly Buffer[];

export function lengthOf(pieces: Pieces): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}

export function slicePieces(pieces: Pieces, start: number, end = Infinity): Buffer[] {
  const slice: Buffer[] = [];
  let offset = 0;
  for (const piece of pieces) {
    const from = Math.max(start - offset, 0);
    const to = Math.min(end - offset, piece.length);
    if (from < to) slice.push(to - from === piece.length ? piece : piece.subarray(from, to));
    offset += piece.length;
  }
  return slice;
}
