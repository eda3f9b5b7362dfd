import { spawn } from 'node:child_process';
import { once } from 'node:events';

const LF = 10;

/** Of the lines of a directory's part files. Unless their order counts, it does not matter which part has which. */
export async function digestParts(directory: string, isOrdered: boolean): Promise<string> {
  const shell = spawn(process.execPath, ['dist/tusker.js', 'hadoop', 'fs', '-cat', `${directory}/part-*`], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(shell, 'close');
  const digest = new LineDigest(isOrdered ? 31 : 1);
  for await (const chunk of shell.stdout) digest.add(chunk);
  if ((await closed)[0] !== 0 || digest.lines === 0) throw new Error(`${directory} holds no output`);
  return `${digest.lines} lines with the digest ${digest.sum}`;
}

class LineDigest {
  lines = 0;
  sum = 0;
  private ofLine = 0;

  /** With a `weight` of 1 the digest is a plain sum, which no order changes. */
  constructor(private readonly weight: number) {}

  add(bytes: Buffer): void {
    let hash = this.ofLine;
    for (let at = 0; at < bytes.length; at++) {
      hash = Math.imul(hash ^ (hash >>> 15) ^ bytes[at], 0x9e3779b1);
      if (bytes[at] !== LF) continue;
      this.sum = (Math.imul(this.sum, this.weight) + hash) | 0;
      this.lines++;
      hash = 0;
    }
    this.ofLine = hash;
  }
}
