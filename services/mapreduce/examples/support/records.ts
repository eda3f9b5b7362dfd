// Lines as typed records, so that each example can say what it reads in one line and get on with its job.
import { readFileSync } from 'node:fs';
import {
  convertInput,
  textInput,
  tokenize,
  type FileSplit,
  type InputFormat,
  type TaskContext,
} from 'tusker';
import { badInput } from './parameters.ts';

const SHOWN_CHARACTERS = 80;

/** Makes a value of a line or of one field, or throws to say what is wrong with it. */
export type Parser<T> = (text: string) => T;

export const text: Parser<string> = (field) => {
  if (field === '') throw new Error('a field is empty');
  return field;
};

export const integer: Parser<number> = (field) => {
  if (/^[-+]?\d{1,15}$/.test(field)) return Number(field);
  throw new Error(`"${field}" is not a whole number of up to 15 digits`);
};

export const decimal: Parser<number> = (field) => {
  if (/^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(field) && Number.isFinite(+field)) return Number(field);
  throw new Error(`"${field}" is not a number such as 12 or -0.5`);
};

/** Fields lie between tabs or, in a line that has none, between spaces. */
export const fields: Parser<string[]> = (line) =>
  line.trimEnd().includes('\t') ? line.split('\t').map((field) => field.trim()) : tokenize(line.trimEnd());

/** A line with exactly these fields, in this order. */
export function columns<T extends object>(parsers: { [Name in keyof T]: Parser<T[Name]> }): Parser<T> {
  const names = Object.keys(parsers) as (keyof T & string)[];
  return (line) => {
    const found = fields(line.trim());
    if (found.length !== names.length) {
      throw new Error(`expected ${names.join(' ').toUpperCase()}, separated by spaces or tabs`);
    }
    const record = {} as T;
    names.forEach((name, index) => (record[name] = parsers[name](found[index])));
    return record;
  };
}

function parseLine<T>(parse: Parser<T>, line: string, place: () => string): T {
  try {
    return parse(line);
  } catch (error) {
    throw badInput(
      `Bad line "${line.slice(0, SHOWN_CHARACTERS)}" at ${place()}: ${(error as Error).message}`,
    );
  }
}

/** An input format that parses each line, skips blank ones, and stops the job at a malformed one. */
export function records<T>(parse: Parser<T>): InputFormat<number, T, FileSplit> {
  return convertInput(textInput(), (visit, _context, { path }) => (offset, line) => {
    if (line.trim() !== '')
      visit(
        offset,
        parseLine(parse, line, () => `byte ${offset} of ${path}`),
      );
  });
}

/** The same for a small file in the DistributedCache, which is read whole. */
export function cachedRecords<T>(
  context: TaskContext,
  name: string,
  parse: Parser<T>,
  encoding = context.conf.get('mapreduce.input.encoding') ?? 'utf-8',
): T[] {
  const bytes = readFileSync(context.cacheFile(name));
  let content: string;
  try {
    content = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw badInput(
      `The ${name} file is not ${encoding} text. Name its encoding with -D mapreduce.input.encoding`,
    );
  }
  return content
    .split(/\r\n?|\n/)
    .flatMap((line, index) =>
      line.trim() === '' ? [] : [parseLine(parse, line, () => `line ${index + 1} of the ${name} file`)],
    );
}

/** The field with this number, counting from 1. */
export function fieldAt(row: readonly string[], column: number): string {
  if (column <= row.length) return row[column - 1];
  throw new Error(`it has no column ${column}; columns are separated by spaces or tabs`);
}
