import { closest, distance } from 'fastest-levenshtein';

/** The known word that `typed` is most likely a slip for, if any is near enough. */
export function nearestWord(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const nearest = closest(typed, known);
  const allowedEdits = typed.length > 12 ? 3 : 2;
  return distance(typed, nearest) <= allowedEdits ? nearest : undefined;
}

export function didYouMean(typed: string, known: readonly string[]): string | undefined {
  const nearest = nearestWord(typed, known);
  return nearest && `Did you mean "${nearest}"?`;
}
