import type { Configuration } from '../../common/config/configuration.ts';
import { DataInput } from '../../common/writables/index.ts';
import type { FileSplit, InputFormat } from '../api/input-format.ts';
import { convertInput } from './convert-input.ts';
import { keyValueSeparator } from './format-settings.ts';
import { findSeparator } from './key-fields/key-fields.ts';
import { textBytesInput, textInput } from './text-input.ts';

/** As in Hadoop, only the setting's first character counts. */
function separatorIn(conf: Configuration): string {
  const [separator = '\t'] = conf.get(keyValueSeparator);
  return separator;
}

/** Lines, cut at their first tab into key and value. A line with no tab is a key with an empty value. */
export function keyValueTextInput(): InputFormat<string, string, FileSplit> {
  return convertInput(textInput(), (visit, { conf }) => {
    const separator = separatorIn(conf);
    return (_offset, line) => {
      const at = line.indexOf(separator);
      if (at < 0) visit(line, '');
      else visit(line.slice(0, at), line.slice(at + separator.length));
    };
  });
}

/** Like `keyValueTextInput`, but it does not decode, and reuses its key and value. */
export function keyValueBytesInput(): InputFormat<DataInput, DataInput, FileSplit> {
  return convertInput(textBytesInput(), (visit, { conf }) => {
    const separator = Buffer.from(separatorIn(conf));
    const key = new DataInput();
    const value = new DataInput();
    return (_offset, line) => {
      const { bytes, position, end } = line;
      const at = findSeparator(bytes, position, end, separator);
      key.point(line, position, at < 0 ? end : at);
      visit(key, value.point(line, at < 0 ? end : at + separator.length, end));
    };
  });
}
