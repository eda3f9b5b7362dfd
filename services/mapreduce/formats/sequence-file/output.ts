import { randomBytes } from 'node:crypto';
import type { OutputFormat } from '../../api/output-format.ts';
import { openOutputFile, outputCodec } from '../file-output.ts';
import { sequenceFileBlockBytes, sequenceFileCompression } from '../format-settings.ts';
import { SequenceFileEncoder } from './encoder.ts';
import { SYNC_BYTES } from './header.ts';

/** Writes a SequenceFile for each task, compressed as the job's output settings say. */
export function sequenceFileOutput(): OutputFormat {
  return {
    writesFiles: true,
    check({ conf }) {
      conf.get(sequenceFileCompression);
      outputCodec(conf);
    },
    async open(context) {
      const { conf } = context.task;
      const mode = conf.get(sequenceFileCompression);
      const codec = mode === 'NONE' ? undefined : outputCodec(conf);
      const header = {
        keyClass: context.types.key.className,
        valueClass: context.types.value.className,
        codec,
        inBlocks: codec !== undefined && mode === 'BLOCK',
        sync: randomBytes(SYNC_BYTES),
      };
      const encoder = new SequenceFileEncoder(header, await codec?.load(), conf.get(sequenceFileBlockBytes));
      const file = await openOutputFile(context);
      return {
        write(records) {
          while (records.next()) encoder.append(records.key, records.value);
          return file.write(encoder.take());
        },
        async close() {
          await file.write(encoder.finish());
          await file.close();
        },
      };
    },
  };
}
