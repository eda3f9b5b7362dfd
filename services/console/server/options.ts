import type { RequestListener } from 'node:http';
import type { DaemonContext } from '../../common/daemon.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import type { ReadBeans } from '../../common/http/daemon-web.ts';

export interface ConsoleOptions {
  readonly context: DaemonContext;
  readonly role: string;
  /** Of every role, as in `{ namenode: 'NameNode' }`. */
  readonly titles: Readonly<Record<string, string>>;
  readonly beans: ReadBeans;
  readonly logFile?: string;
  readonly fileSystems: FileSystems;
  /** Decodes compressed files and SequenceFiles, as `hadoop fs -text` does. */
  readonly asText: (path: string, chunks: AsyncIterable<Buffer>) => AsyncIterable<Buffer>;
  /** Lists the daemons, and brings faults upon them. */
  readonly chaos: RequestListener;
}
