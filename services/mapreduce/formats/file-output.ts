import { PassThrough, type Writable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { codecSetting, type Codec } from '../../common/codecs/index.ts';
import type { Configuration } from '../../common/config/configuration.ts';
import { booleanSetting } from '../../common/config/setting.ts';
import { writeAndWait } from '../../common/io/write-and-wait.ts';
import type { OutputContext } from '../api/output-format.ts';

const compressesOutput = booleanSetting('mapreduce.output.fileoutputformat.compress', false);
const outputCodecSetting = codecSetting('mapreduce.output.fileoutputformat.compress.codec');

/** Undefined when the job's output is not to be compressed. */
export function outputCodec(conf: Configuration): Codec | undefined {
  return conf.get(compressesOutput) ? conf.get(outputCodecSetting) : undefined;
}

export interface OutputFile {
  /** The bytes may be reused once this resolves. */
  readonly write: (bytes: Buffer) => Promise<void>;
  readonly close: () => Promise<void>;
}

/** The task's file, compressed as a whole if a codec is given. */
export async function openOutputFile(
  context: Pick<OutputContext, 'createFile'>,
  codec?: Codec,
): Promise<OutputFile> {
  const compression = await codec?.load();
  const file = await context.createFile(codec?.suffix);
  if (!compression) return outputFile(file, finished(file));
  const content = new PassThrough();
  const { write, close } = outputFile(content, pipeline(content, compression.compressStream, file));
  return { write: (bytes) => write(Buffer.from(bytes)), close };
}

function outputFile(stream: Writable, done: Promise<void>): OutputFile {
  // A failure reaches the caller through the next write, or through close.
  done.catch(() => undefined);
  return {
    write: (bytes) => writeAndWait(stream, bytes),
    close() {
      stream.end();
      return done;
    },
  };
}
