import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { runCommand } from '../../services/cluster/run-command.ts';
import { packageFile } from '../../services/common/package-files.ts';
import {
  startCluster,
  type ClusterOptions,
  type DisposableCluster,
  type RunOptions,
  type RunResult,
} from '../../services/testing.ts';

export { runCommand, startCluster, type DisposableCluster };

/** One cluster for all the tests of a file or a `describe`. The result is filled in before they run. */
export function useCluster(options?: ClusterOptions): DisposableCluster {
  const cluster = {} as DisposableCluster;
  beforeAll(async () => void Object.assign(cluster, await startCluster(options)));
  afterAll(() => cluster.stop?.());
  return cluster;
}

/** A cluster for the current test alone. */
export async function ownCluster(options?: ClusterOptions): Promise<DisposableCluster> {
  const cluster = await startCluster(options);
  onTestFinished(() => cluster.stop());
  return cluster;
}

/** Gives a command's stdout, and fails with all its output unless it exits with 0. */
export async function succeed(running: Promise<RunResult>): Promise<string> {
  const { code, stdout, stderr } = await running;
  if (code !== 0) throw new Error(`The command exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}

/** Runs the built `tusker` command, with no cluster's environment. */
export function tusker(args: readonly string[], options?: RunOptions): Promise<RunResult> {
  return runCommand([process.execPath, packageFile('dist/tusker.js'), ...args], options);
}

/** A directory that is removed after the current test. */
export function scratchDirectory(): string {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'tusker-test-')));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
