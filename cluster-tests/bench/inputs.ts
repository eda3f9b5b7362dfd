import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { randomInt, seededRandom, type Random } from '../../services/common/platform/random.ts';
import { DataInput, DataOutput } from '../../services/common/writables/index.ts';

export const CACHE = resolve('.cache/bench');

const VOCABULARY = 500_000;
const WRITE_BYTES = 2 ** 20;
const CUSTOMER_BYTES = 32;

/** An order table is this many times the size of its customer table. */
export const ORDERS_PER_CUSTOMER_BYTE = 8;

type Writer = (out: DataOutput) => void;

/** Seeded, so every run and every machine gets the same bytes. */
export interface Input {
  readonly name: string;
  /** Gives a writer of one line, without its end. `number` counts the lines from 0. */
  lines(random: Random, totalBytes: number): (out: DataOutput, number: number) => void;
}

function spell(random: Random, out: DataOutput, length: number, firstCode = 0x61, codes = 26): void {
  for (; length > 0; length--) out.writeByte(firstCode + randomInt(random, codes));
}

function word(random: Random, length: number, firstCode = 0x61, codes = 26): string {
  return String.fromCharCode(...Array.from({ length }, () => firstCode + randomInt(random, codes)));
}

const latinWord = (random: Random) => word(random, 3 + randomInt(random, 8));
const chineseWord = (random: Random) => word(random, 1 + randomInt(random, 4), 0x4e00, 6000);
const address = (random: Random) => `https://www.example.com/catalogue/2024/products/${latinWord(random)}`;

/** Draws from distinct words, each about as often as the inverse of its rank. */
function zipf(random: Random, newWord = latinWord): Writer {
  const distinct = new Set<string>();
  while (distinct.size < VOCABULARY) distinct.add(newWord(random));
  const spelling = new DataInput(Buffer.from([...distinct].join('')));
  const starts = [0];
  for (const each of distinct) starts.push(starts.at(-1) + Buffer.byteLength(each));
  const range = Math.log(VOCABULARY + 1);
  return (out) => {
    const rank = Math.floor(Math.exp(range * random.next()));
    out.writeRange(spelling, starts[rank - 1], starts[rank]);
  };
}

function repeated(count: number, separator: string, writeItem: Writer): Writer {
  return (out) => {
    for (let i = 0; i < count; i++) {
      if (i > 0) out.writeAscii(separator);
      writeItem(out);
    }
  };
}

function text(name: string, words: (random: Random) => Writer): Input {
  return { name, lines: (random) => repeated(12, ' ', words(random)) };
}

export const zipfText = text('zipf', zipf);
export const chineseText = text('chinese', (random) => zipf(random, chineseWord));
export const distinctWords = text('distinct', (random) => (out) => spell(random, out, 12));
export const longPrefixes = text('prefixes', (random) => zipf(random, address));

export const oneHotWord = text('hot', (random) => {
  const other = zipf(random);
  return (out) => (random.next() < 0.9 ? out.writeAscii('hot') : other(out));
});

/** Lines of 100 bytes, the first ten of them a random key: rows for TeraSort, and text for anything else. */
export const records: Input = {
  name: 'records',
  lines: (random) => (out, number) => {
    spell(random, out, 10, 0x21, 94);
    out.writeAscii(String(number));
    const start = out.advance(89 - String(number).length);
    out.bytes.fill(0x2e, start, out.length);
  },
};

/** A document's number, and its hundred words. */
export const documents: Input = {
  name: 'documents',
  lines(random) {
    const writeWords = repeated(100, ' ', zipf(random));
    return (out, number) => {
      out.writeAscii(`${number}\t`);
      writeWords(out);
    };
  },
};

/** A customer and a name. */
export const customers: Input = {
  name: 'customers',
  lines: (random) => (out, number) =>
    out.writeAscii(`c${number}\t${latinWord(random)} `.padEnd(CUSTOMER_BYTES - 1, 'x')),
};

/** An order, its customer, a product and an amount. */
export const orders: Input = {
  name: 'orders',
  lines(random, totalBytes) {
    const writeProduct = zipf(random);
    return (out, number) => {
      const customer = randomInt(random, totalBytes / ORDERS_PER_CUSTOMER_BYTE / CUSTOMER_BYTES);
      out.writeAscii(`o${number}\tc${customer}\t`);
      writeProduct(out);
      out.writeAscii(`\t${randomInt(random, 100_000)}`);
    };
  },
};

/** One of 100,000 sensors, a time that no other line has, and a reading. */
export const readings: Input = {
  name: 'readings',
  lines: (random) => (out, number) => {
    const time = 1_700_000_000_000 + (Math.imul(number, 0x9e3779b1) >>> 0);
    out.writeAscii(`sensor${randomInt(random, 100_000)}\t${time}\t${randomInt(random, 10_000)}`);
  },
};

/** A page, its rank in millionths, and its links. They lead to earlier pages, so the first have the most. */
export const pages: Input = {
  name: 'pages',
  lines: (random) => (out, number) => {
    out.writeAscii(`${number}\t1000000\t`);
    repeated(1 + randomInt(random, 20), ',', () => out.writeAscii(String(randomInt(random, number))))(out);
  },
};

/** A directory of this input, in files of whole lines. It is generated unless an earlier run left it. */
export function inputDirectory(input: Input, mebibytes: number, { files = 1 } = {}): string {
  const path = join(CACHE, `${input.name}-${mebibytes}-${files}`);
  if (existsSync(path)) return path;
  const partial = `${path}.partial`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(partial, { recursive: true });
  const totalBytes = mebibytes * 2 ** 20;
  const writeLine = input.lines(seededRandom(1), totalBytes);
  const out = new DataOutput();
  let [written, number] = [0, 0];
  for (let file = 1; file <= files; file++) {
    const end = (totalBytes * file) / files;
    do {
      for (out.length = 0; out.length < Math.min(WRITE_BYTES, end - written); out.writeAscii('\n')) {
        writeLine(out, number++);
      }
      appendFileSync(join(partial, `${file}.txt`), out.written());
      written += out.length;
    } while (written < end);
  }
  renameSync(partial, path);
  return path;
}

/** As in `512 MiB` or `5 GiB`. */
export function sizeLabel(mebibytes: number): string {
  if (mebibytes < 1) return `${mebibytes * 1024} KiB`;
  return mebibytes % 1024 === 0 ? `${mebibytes / 1024} GiB` : `${mebibytes} MiB`;
}
