import type { Readable, Writable } from 'node:stream';
import type { Configuration } from '../common/config/configuration.ts';
import type { Platform } from '../common/platform/platform.ts';

/** What a command may touch, so that a test can run one without a process of its own. */
export interface CommandContext {
  /** Reads the configuration directory, which a command that needs none never does. */
  readonly configuration: () => Promise<Configuration>;
  readonly platform: Platform;
  readonly stdin: Readable;
  readonly stdout: Writable & { readonly isTTY?: boolean };
  readonly stderr: Writable & { readonly isTTY?: boolean };
}

/** Resolves to the exit code. A thrown error is printed as one line and exits with 1. */
export type Command = (args: string[], context: CommandContext) => Promise<number>;
