import type { BundledLog } from './log-bundle.ts';

export interface LogChoice {
  /** Empty for all. */
  readonly names: readonly string[];
  /** Only the first so many bytes of each file, or with a negative number the last. */
  readonly bytes?: number;
}

/** One container's logs in the layout of `yarn logs`. Empty files are left out. */
export async function* printLogs(
  containerId: string,
  logs: AsyncIterable<BundledLog>,
  { names, bytes = Infinity }: LogChoice,
): AsyncGenerator<string | Buffer> {
  for await (const { node, name, size, contents } of logs) {
    if (size === 0 || (names.length > 0 && !names.includes(name))) continue;
    const title = `Container: ${containerId} on ${node}`;
    yield `${title}\n${'='.repeat(title.length)}\nLogType:${name}\nLogLength:${size}\nLogContents:\n`;
    const [from, to] = bytes < 0 ? [size + bytes, size] : [0, bytes];
    let position = 0;
    for await (const chunk of contents) {
      const part = chunk.subarray(Math.max(0, from - position), Math.max(0, to - position));
      position += chunk.length;
      if (part.length > 0) yield part;
    }
    yield `\nEnd of LogType:${name}\n${'*'.repeat(title.length)}\n\n`;
  }
}
