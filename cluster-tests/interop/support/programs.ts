import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';

/** A new folder that goes when the tests end. */
export const scratchDirectory = () => mkdtempSync(join(tmpdir(), 'scratch-'));

function launch(program, args, { env = {}, cwd = undefined }) {
  return spawn(program, args, { cwd, env: { ...process.env, ...env } });
}

/** Runs a program to its end. Any exit code but 0 rejects, with the output, unless `check` is false. */
export async function run(program, args, { input = '', check = true, ...options } = {}) {
  const child = launch(program, args, options);
  child.stdin.on('error', () => {}).end(input);
  const [bytes, errors, [code]] = await Promise.all([
    buffer(child.stdout),
    buffer(child.stderr),
    once(child, 'close'),
  ]);
  const result = { code, bytes, stdout: bytes.toString(), stderr: errors.toString() };
  if (check && code !== 0) {
    throw new Error(
      `${program} exited with ${code}\n${result.stdout.slice(-8000)}\n${result.stderr.slice(-8000)}`,
    );
  }
  return result;
}

/** Starts a program that is driven line by line, and that ends when its input does. */
export function converse(program, args, options = {}) {
  const child = launch(program, args, options);
  const closed = once(child, 'close');
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr = (stderr + chunk).slice(-16_000)));
  child.stdin.on('error', () => {});
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function nextLine() {
    const { value, done } = await lines.next();
    if (!done) return value;
    throw new Error(`${program} exited with ${(await closed)[0]}\n${stderr}`);
  }

  return {
    child,
    nextLine,
    ask(line) {
      child.stdin.write(`${line}\n`);
      return nextLine();
    },
    async stop() {
      child.stdin.end();
      await closed;
    },
  };
}
