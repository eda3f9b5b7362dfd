/** The names of the files in a storage directory's `current`, which are Hadoop's. */

export const VERSION_FILE = 'VERSION';
export const SEEN_TXID_FILE = 'seen_txid';
export const FSTIME_FILE = 'fstime';

export interface SegmentName {
  readonly name: string;
  readonly firstTxid: number;
  /** Absent while the segment is in progress. */
  readonly lastTxid?: number;
}

const padded = (txid: number): string => String(txid).padStart(19, '0');

export const imageName = (txid: number): string => `fsimage_${padded(txid)}`;
export const digestName = (txid: number): string => `${imageName(txid)}.md5`;
export const openSegmentName = (firstTxid: number): string => `edits_inprogress_${padded(firstTxid)}`;
export const segmentName = (firstTxid: number, lastTxid: number): string =>
  `edits_${padded(firstTxid)}-${padded(lastTxid)}`;

/** The transaction ids of the images among these names, newest first. */
export function imagesAmong(names: Iterable<string>): number[] {
  const txids = [...names].flatMap((name) => /^fsimage_(\d{19})$/.exec(name)?.[1] ?? []).map(Number);
  return [...new Set(txids)].sort((a, b) => b - a);
}

/** Oldest first. */
export function segmentsAmong(names: Iterable<string>): SegmentName[] {
  const segments = [...names].flatMap((name): SegmentName[] => {
    const [, first, last] = /^edits_(?:inprogress_)?(\d{19})(?:-(\d{19}))?$/.exec(name) ?? [];
    return first ? [{ name, firstTxid: Number(first), lastTxid: last ? Number(last) : undefined }] : [];
  });
  return segments.sort((a, b) => a.firstTxid - b.firstTxid);
}
