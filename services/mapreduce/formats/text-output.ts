import { verbatimSetting } from '../../common/config/setting.ts';
import { DataInput, DataOutput, Null } from '../../common/writables/index.ts';
import type { OutputFormat } from '../api/output-format.ts';
import { openOutputFile, outputCodec } from './file-output.ts';

const fieldSeparator = verbatimSetting('mapreduce.output.textoutputformat.separator', '\t');

const LF = 10;

/** A line for each record: key, tab, value. A `Null` side is left out, with the tab. */
export function textOutput(): OutputFormat {
  return {
    writesFiles: true,
    check: ({ conf }) => void outputCodec(conf),
    async open(context) {
      const { conf } = context.task;
      const { key, value } = context.types;
      const hasKey = key.className !== Null.className;
      const hasValue = value.className !== Null.className;
      const separator = new DataInput(Buffer.from(hasKey && hasValue ? conf.get(fieldSeparator) : ''));
      const file = await openOutputFile(context, outputCodec(conf));
      const lines = new DataOutput();
      return {
        write(records) {
          lines.length = 0;
          while ((hasKey || hasValue) && records.next()) {
            if (hasKey) key.writeText(records.key, lines);
            lines.writeRest(separator);
            if (hasValue) value.writeText(records.value, lines);
            lines.writeByte(LF);
          }
          return file.write(lines.written());
        },
        close: file.close,
      };
    },
  };
}
