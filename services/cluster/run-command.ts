import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

export interface RunOptions {
  readonly input?: string | Uint8Array;
  readonly cwd?: string;
  /** Adds to the environment. */
  readonly env?: Readonly<Record<string, string>>;
}

export interface RunResult {
  /** Null if a signal ended the command. */
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Resolves whatever the exit code. */
export async function runCommand(
  [program, ...args]: readonly string[],
  { input, cwd, env }: RunOptions = {},
): Promise<RunResult> {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  // A command may end without reading its input.
  child.stdin.on('error', () => undefined).end(input);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code: child.exitCode, stdout, stderr };
}
