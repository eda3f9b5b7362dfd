import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Everything that a run's tests put in the temporary directory goes when the run ends. */
export default function usePrivateTmpdir() {
  const directory = mkdtempSync(join(tmpdir(), 'tusker-test-'));
  process.env.TMPDIR = directory;
  return () => rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
}
