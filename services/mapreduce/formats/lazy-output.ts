import type { OutputFormat, RecordCursor, RecordWriter } from '../api/output-format.ts';

/** For a cursor that already stands on its first record. */
function rewound(records: RecordCursor): RecordCursor {
  let isFirst = true;
  return {
    key: records.key,
    value: records.value,
    next() {
      if (!isFirst) return records.next();
      isFirst = false;
      return true;
    },
  };
}

/** Opens `format` at a task's first record, so that a task with none leaves no empty file. */
export function lazyOutput<K, V>(format: OutputFormat<K, V>): OutputFormat<K, V> {
  return {
    ...format,
    open(context) {
      let writer: RecordWriter | undefined;
      return {
        async write(records) {
          if (writer) return writer.write(records);
          if (!records.next()) return;
          writer = await format.open(context);
          await writer.write(rewound(records));
        },
        close: () => writer?.close(),
        commit: () => writer?.commit?.(),
        abort: () => writer?.abort?.(),
      };
    },
  };
}
