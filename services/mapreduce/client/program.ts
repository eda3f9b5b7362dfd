/** A module's exports: its jobs by name, and perhaps `main`. */
export type ProgramExports = Readonly<Record<string, unknown>>;

/** A program that the client has loaded, and the way for a task to load the same. */
export interface Program {
  readonly exports: ProgramExports;
  /** Names it in messages, and names its jobs unless they have names of their own. */
  readonly name: string;
  readonly code: { readonly builtIn: string } | { readonly bundlePath: string };
}

/**
 * A bundle finds the package `tusker` under this key of `globalThis`. So it needs no install, and shares one
 * copy of the API with the runtime that loads it.
 */
export const API_KEY = 'tusker.api';
