import { readFileSync } from 'node:fs';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { inspect } from 'node:util';
import { HadoopError } from '../../common/errors.ts';
import { BUNDLE_NAME } from '../hosts/job-description.ts';

const MAX_FRAMES = 10;
const MAX_MESSAGE_CHARACTERS = 16_000;
const MAX_QUOTED_CHARACTERS = 200;
const MAX_CAUSES = 5;

const FRAME = /^ +at (?:async )?(?:(.+?) \()?(.+?):(\d+):(\d+)\)?$/gm;

/** Read only after a failure: Node's own --enable-source-maps would slow the start of every task. */
function sourceMapOf(bundlePath: string): SourceMap {
  const bundle = readFileSync(bundlePath, 'utf8');
  const encoded = bundle.slice(bundle.lastIndexOf('base64,') + 'base64,'.length);
  return new SourceMap(JSON.parse(Buffer.from(encoded, 'base64').toString()) as SourceMapPayload);
}

/** The frames that lie in the user's files, the first with its line of source. */
function userFrames(stack: string, bundlePath: string): string[] {
  const frames = [...stack.matchAll(FRAME)].filter(([, , file]) => file.endsWith(BUNDLE_NAME));
  if (frames.length === 0) return [];
  const map = sourceMapOf(bundlePath);
  const { sources, sourcesContent } = map.payload;
  return frames.slice(0, MAX_FRAMES).flatMap(([, name, , line, column], index) => {
    const origin = map.findEntry(Number(line) - 1, Number(column) - 1);
    if (!('originalSource' in origin)) return [];
    const { originalSource, originalLine, originalColumn } = origin;
    const place = `${originalSource}:${originalLine + 1}:${originalColumn + 1}`;
    const frame = `    at ${name ? `${name.replace(/^Object\./, '')} (${place})` : place}`;
    const source = sourcesContent[sources.indexOf(originalSource)]?.split(/\r\n?|\n/)[originalLine];
    if (index > 0 || !source) return [frame];
    return [frame, `      ${originalLine + 1} | ${source.trim().slice(0, MAX_QUOTED_CHARACTERS)}`];
  });
}

function explainOne(error: unknown, bundlePath: string | undefined): string {
  if (!(error instanceof Error)) return `Uncaught ${inspect(error)}`;
  const stack = error.stack ?? '';
  const frames = bundlePath ? userFrames(stack, bundlePath) : [];
  const message = error.message.slice(0, MAX_MESSAGE_CHARACTERS);
  if (frames.length > 0) return [`${error.name}: ${message}`, ...frames].join('\n');
  // Our own errors are written for users. Of the rest, only a slip in a program needs its frames.
  if (error instanceof HadoopError || error.name === 'Error') return message;
  return [`${error.name}: ${message}`, ...(stack.match(FRAME) ?? []).slice(0, MAX_FRAMES)].join('\n');
}

/** An error as its author should see it: with his or her own files and lines, and none of Tusker's. */
export function explainFailure(error: unknown, bundlePath?: string): string {
  let text = explainOne(error, bundlePath);
  let cause = error;
  for (let depth = 0; depth < MAX_CAUSES && cause instanceof Error && cause.cause; depth++) {
    const isOurs = cause instanceof HadoopError;
    cause = cause.cause;
    const more = explainOne(cause, bundlePath);
    // Our own messages already tell their causes, but not where in the user's code those arose.
    if (!isOurs || (more.includes('\n    at ') && !text.includes('\n    at ')))
      text += `\nCaused by: ${more}`;
  }
  return text;
}
