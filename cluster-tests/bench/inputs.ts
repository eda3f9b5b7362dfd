import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { randomInt, seededRandom, type Random } from '../../services/common/platform/random.ts';

const VOCABULARY = 500_000;
const WORDS_PER_LINE = 12;
const LINES_PER_WRITE = 4096;

/** Seeded, so every run and every machine gets the same bytes. */
export interface Input {
  readonly name: string;
  lines(random: Random): () => string;
}

function spell(random: Random, length: number, firstCode: number, codes: number): string {
  return String.fromCharCode(...Array.from({ length }, () => firstCode + randomInt(random, codes)));
}

const latinWord = (random: Random) => spell(random, 3 + randomInt(random, 8), 0x61, 26);
const chineseWord = (random: Random) => spell(random, 1 + randomInt(random, 4), 0x4e00, 6000);

/** Draws from distinct words, each about as often as the inverse of its rank. */
function zipf(random: Random, newWord: (random: Random) => string): () => string {
  const distinct = new Set<string>();
  while (distinct.size < VOCABULARY) distinct.add(newWord(random));
  const words = [...distinct];
  return () => words[Math.floor((VOCABULARY + 1) ** random.next()) - 1];
}

function text(name: string, words: (random: Random) => () => string): Input {
  return {
    name,
    lines(random) {
      const nextWord = words(random);
      return () => Array.from({ length: WORDS_PER_LINE }, nextWord).join(' ');
    },
  };
}

export const zipfText = text('zipf', (random) => zipf(random, latinWord));
export const chineseText = text('chinese', (random) => zipf(random, chineseWord));
export const distinctWords = text('distinct', (random) => () => spell(random, 12, 0x61, 26));

export const longPrefixes = text('prefixes', (random) =>
  zipf(random, () => `https://www.example.com/catalogue/2024/products/item-${latinWord(random)}`),
);

export const oneHotWord = text('hot', (random) => {
  const other = zipf(random, latinWord);
  return () => (random.next() < 0.9 ? 'hot' : other());
});

/** Lines of 100 bytes, the first ten of them a random key. */
export const records: Input = {
  name: 'records',
  lines: (random) => () => spell(random, 10, 0x21, 94) + latinWord(random).padEnd(89, '.'),
};

/** The path of a file of this input, which is generated unless an earlier run left it. */
export function inputFile(input: Input, mebibytes: number, directory: string): string {
  const path = join(directory, `${input.name}-${mebibytes}.txt`);
  if (existsSync(path)) return path;
  const partial = `${path}.partial`;
  mkdirSync(directory, { recursive: true });
  rmSync(partial, { force: true });
  const nextLine = input.lines(seededRandom(1));
  for (let left = mebibytes * 2 ** 20; left > 0;) {
    const lines = Buffer.from(Array.from({ length: LINES_PER_WRITE }, () => `${nextLine()}\n`).join(''));
    appendFileSync(partial, lines.subarray(0, lines.indexOf('\n', Math.min(left, lines.length) - 1) + 1));
    left -= lines.length;
  }
  renameSync(partial, path);
  return path;
}
