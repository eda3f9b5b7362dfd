/** One-line diagnoses. They go on stderr, after the lines that Hadoop itself would print. */

/** Word processors turn a hyphen into one of these. */
const PASTED_DASH = /^[\u2010-\u2015\u2212\uff0d]+/;

export function withPlainDash(word: string): string {
  return word.replace(PASTED_DASH, '-');
}

/** What to say about a word that is none of the `known` commands or options. */
export async function mistypedHint(word: string, known: readonly string[]): Promise<string | undefined> {
  const plain = withPlainDash(word);
  if (plain !== word) {
    return `"${word}" starts with a typographic dash, perhaps pasted from a document. Type "${plain}" with a plain hyphen.`;
  }
  const letters = [...word.slice(1)].map((letter) => `-${letter}`);
  if (letters.length > 1 && letters.every((letter) => known.includes(letter))) {
    return `Write each option by itself: ${letters.join(' ')}`;
  }
  const bare = (option: string): string => option.replace(/^-+/, '').toLowerCase();
  const { didYouMean } = await import('../common/suggest.ts');
  const respelled = known.find((option) => bare(option) === bare(word));
  // Any one letter is near any other, so a guess would be noise.
  if (!respelled && bare(word).length < 2) return undefined;
  return didYouMean(respelled ?? word, known);
}

/** A NameNode puts its advice on the second line of an error. Apache's puts an indented stack trace there. */
export function errorHint(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return /^.*\n(\S.*)/.exec(error.message)?.[1] ?? errorHint(error.cause);
}
