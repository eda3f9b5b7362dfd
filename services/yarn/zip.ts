import { on } from 'node:events';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import yauzl, { type Entry, type Options, type ZipFile } from 'yauzl';

export interface ZipEntry {
  readonly name: string;
  /** Unpacked. Reading fails if the entry turns out to be longer. */
  readonly size: number;
  open(): Promise<Readable>;
}

/** The entries of a zip or jar file. An entry can be opened until the next is asked for. */
export async function* zipEntries(path: string): AsyncGenerator<ZipEntry> {
  const zip = await promisify<string, Options, ZipFile>(yauzl.open)(path, {
    lazyEntries: true,
    autoClose: false,
  });
  const open = promisify<Entry, Readable>(zip.openReadStream.bind(zip));
  const entries = on(zip, 'entry') as AsyncIterableIterator<[Entry], void>;
  try {
    for (let left = zip.entryCount; left > 0; left--) {
      zip.readEntry();
      const [entry] = (await entries.next()).value as [Entry];
      yield { name: entry.fileName, size: entry.uncompressedSize, open: () => open(entry) };
    }
  } finally {
    zip.close();
  }
}
