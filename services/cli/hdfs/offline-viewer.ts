/** What `oiv` and `oev` share: they read a storage file, with no cluster, and write it out as text. */
import { createWriteStream } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { parseArgs } from 'node:util';
import { illegalArgument, ioError, messageOf } from '../../common/errors.ts';
import { escapeXml } from '../../common/xml.ts';

const WRITE_SIZE = 2 ** 16;

export const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';

export interface ViewerRequest<Processor> {
  readonly inputPath: string;
  readonly input: Buffer;
  readonly processor: Processor;
  /** The viewer's own options, by name. */
  readonly options: Readonly<Record<string, string | undefined>>;
  print(lines: Iterable<string>): Promise<void>;
}

export interface Viewer<Processor> {
  readonly usage: string;
  /** By name. The first is the default. */
  readonly processors: Readonly<Record<string, Processor>>;
  /** Hadoop spells these with one dash. */
  readonly options?: readonly string[];
}

/** Undefined if the user asked only for help. */
export async function readViewerRequest<Processor>(
  { usage, processors, options: own = [] }: Viewer<Processor>,
  args: string[],
  stdout: Writable,
): Promise<ViewerRequest<Processor> | undefined> {
  if (args.length === 0 || args.includes('-h') || args.includes('--help')) {
    stdout.write(`${usage}\n`);
    return undefined;
  }
  const { values: options } = parseArgs({
    args: args.map((word) => (own.includes(word.slice(1)) ? `-${word}` : word)),
    options: {
      inputFile: { type: 'string', short: 'i' },
      outputFile: { type: 'string', short: 'o' },
      processor: { type: 'string', short: 'p' },
      ...Object.fromEntries(own.map((name) => [name, { type: 'string' } as const])),
    },
  });
  const names = Object.keys(processors);
  const { inputFile: inputPath, outputFile: outputPath = '-', processor: wanted = names[0] } = options;
  const name = names.find((candidate) => candidate.toLowerCase() === wanted.toLowerCase());
  if (!name) throw illegalArgument(`There is no processor "${wanted}". Choose one of ${names.join(', ')}`);
  if (!inputPath) throw illegalArgument(`-i must name the file to read.\n${usage}`);
  const input = await readFile(inputPath).catch((cause: unknown) => {
    throw ioError(`Cannot read ${inputPath}: ${messageOf(cause)}`, { cause });
  });
  if ((await realpath(inputPath)) === (await realpath(outputPath).catch(() => outputPath))) {
    throw illegalArgument('-o names the input file, which would be overwritten');
  }
  const print = (lines: Iterable<string>): Promise<void> =>
    outputPath === '-'
      ? pipeline(Readable.from(joined(lines)), stdout, { end: false })
      : pipeline(Readable.from(joined(lines)), createWriteStream(outputPath));
  return { inputPath, input, processor: processors[name], options, print };
}

function* joined(lines: Iterable<string>): Generator<string> {
  let text = '';
  for (const line of lines) {
    text += `${line}\n`;
    if (text.length < WRITE_SIZE) continue;
    yield text;
    text = '';
  }
  yield text;
}

export function xmlElements(fields: Readonly<Record<string, string | number | boolean>>): string {
  return Object.entries(fields)
    .map(([tag, value]) => `<${tag}>${escapeXml(String(value))}</${tag}>`)
    .join('');
}
