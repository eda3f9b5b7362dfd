export interface ApplicationRef {
  readonly id: string;
  readonly user: string;
}

export interface LocalResource {
  readonly uri: string;
  /** An ARCHIVE is unpacked. A PATTERN is a jar that becomes a directory of itself and its matching entries. */
  readonly type: 'FILE' | 'ARCHIVE' | 'PATTERN';
  /** The modification time that the source must still have. */
  readonly timestamp?: number;
  readonly pattern?: string;
}

export interface ContainerSpec {
  readonly id: string;
  readonly application: ApplicationRef;
  /** The program and its arguments. It starts in the work directory. */
  readonly command: readonly string[];
  /** All of it: nothing is inherited. */
  readonly environment: Readonly<Record<string, string | undefined>>;
  /** By the name of the link to each in the work directory. */
  readonly resources?: ReadonlyMap<string, LocalResource>;
  /** Written into the work directory, for its owner's eyes only. */
  readonly files?: ReadonlyMap<string, Uint8Array | string>;
  /** The limit on the resident memory of all its processes. */
  readonly memoryMb?: number;
  /** The log files that take the process's own output; `stdout` and `stderr` unless set. */
  readonly outputNames?: readonly [stdout: string, stderr: string];
}

export interface ContainerExit {
  /** The process's own code, 128 plus its signal, or an `ExitStatus`. */
  readonly exitCode: number;
  readonly diagnostics: string;
}

/** YARN's codes for a container that did not end by itself. */
export const ExitStatus = {
  invalid: -1000,
  aborted: -100,
  exceededMemory: -104,
  killedByMaster: -105,
  killedByResourceManager: -106,
  killedAfterApplicationEnded: -107,
  excessLogs: -109,
  /** Not YARN's: its code for a failed disk would excuse the task. */
  filledDisk: -120,
} as const;
