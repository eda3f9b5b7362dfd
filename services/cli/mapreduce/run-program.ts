import { mkdtemp, rm, stat } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Configuration } from '../../common/config/configuration.ts';
import { fileNotFound, illegalArgument } from '../../common/errors.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { isJob } from '../../mapreduce/api/job.ts';
import type { Driver, Main } from '../../mapreduce/client/driver.ts';
import { explainFailure } from '../../mapreduce/client/explain-failure.ts';
import type { Framework } from '../../mapreduce/client/framework.ts';
import { JobReporter } from '../../mapreduce/client/job-reporter.ts';
import { jobDidNotSucceed, ProgramDriver } from '../../mapreduce/client/program-driver.ts';
import type { Program } from '../../mapreduce/client/program.ts';
import { BUNDLE_NAME } from '../../mapreduce/hosts/job-description.ts';
import { frameworkOf } from '../../mapreduce/hosts/settings.ts';
import type { CommandContext } from '../command.ts';
import { openFileSystems } from '../file-systems.ts';
import { connectToCluster } from './frameworks.ts';
import { loadApi, loadBuiltIn, loadBundle } from './programs.ts';

/** A user's job file, or a module that is part of Tusker: `streaming`, or an example's name. */
export type ProgramSource = { readonly file: string } | { readonly builtIn: string };

export interface Invocation {
  /** With the generic options applied. */
  readonly conf: Configuration;
  readonly args: readonly string[];
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
const USAGE_ERROR = 2;

/** Runs the program's `main`, or else its default job on `IN... OUT`, and gives the exit code. */
export async function runProgram(
  source: ProgramSource,
  invocation: Invocation,
  context: CommandContext,
): Promise<number> {
  let bundlePath: string | undefined;
  try {
    if ('builtIn' in source) {
      const exports = await loadBuiltIn(source.builtIn);
      return await drive({ exports, name: source.builtIn, code: source }, invocation, context);
    }
    bundlePath = join(await mkdtemp(join(tmpdir(), 'tusker-job-')), BUNDLE_NAME);
    return await drive(await compile(source.file, bundlePath), invocation, context);
  } catch (error) {
    if (!jobDidNotSucceed.is(error)) context.stderr.write(`${explainFailure(error, bundlePath)}\n`);
    return 1;
  } finally {
    if (bundlePath) await rm(join(bundlePath, '..'), { recursive: true, force: true });
  }
}

async function compile(file: string, bundlePath: string): Promise<Program> {
  const isFile = await stat(file).then(
    (status) => status.isFile(),
    () => false,
  );
  if (!isFile) throw fileNotFound(`The job file ${file} does not exist`);
  const { bundleProgram } = await import('../../mapreduce/client/bundle-program.ts');
  await bundleProgram(file, bundlePath, Object.keys(await loadApi()));
  return { exports: await loadBundle(bundlePath), name: basename(file), code: { bundlePath } };
}

function mainOf({ exports, name }: Program, { stderr }: CommandContext): Main {
  const { main, default: job } = exports;
  if (typeof main === 'function') return main as Main;
  if (!isJob(job)) {
    throw illegalArgument(
      `${name} has nothing to run: write "export default defineJob(...)", or export a main`,
    );
  }
  return async ({ args, run }: Driver) => {
    const misplaced = args.find((arg) => /^[-–—]/.test(arg));
    if (args.length < 2 || misplaced) {
      if (misplaced) stderr.write(`${name}: "${misplaced}" is not a path, or an option in its place\n`);
      stderr.write(`Usage: ${name} [-D key=value]... IN... OUT\n`);
      return USAGE_ERROR;
    }
    await run(job, { input: args.slice(0, -1), output: args.at(-1) });
    return 0;
  };
}

async function openFramework(fileSystems: FileSystems, context: CommandContext): Promise<Framework> {
  const name = frameworkOf(fileSystems.context.conf);
  if (name !== 'local') return connectToCluster(name, fileSystems);
  const { startLocalFramework } = await import('../../mapreduce/hosts/local/local-framework.ts');
  return startLocalFramework(fileSystems, context);
}

async function drive(program: Program, { conf, args }: Invocation, context: CommandContext): Promise<number> {
  const main = mainOf(program, context);
  const fileSystems = openFileSystems(conf, context.platform);
  const reporter = await JobReporter.open(context.stderr, context.platform.clock);
  const driver = new ProgramDriver({
    ...{ program, args, fileSystems, reporter },
    print: (line) => context.stdout.write(`${line}\n`),
    openFramework: () => openFramework(fileSystems, context),
  });
  const interruption = onStopSignal(() => reporter.write('Stopping. Press Ctrl-C again to leave at once.\n'));
  const runToEnd = async (): Promise<number> => {
    const exitCode = await main(driver);
    await driver.finish();
    if (typeof exitCode === 'number') return exitCode;
    if (driver.failures.length > 0) throw driver.failures[0];
    return 0;
  };
  try {
    return await Promise.race([runToEnd(), interruption.exitCode]);
  } finally {
    await driver.close();
    interruption.stopListening();
    reporter.close();
    await fileSystems.close();
  }
}

/** The first signal gives a shell's exit code for it. A second finds no listener, and ends the process. */
function onStopSignal(announce: () => void): { exitCode: Promise<number>; stopListening: () => void } {
  let listener: (signal: NodeJS.Signals) => void;
  const stopListening = (): void => STOP_SIGNALS.forEach((signal) => process.off(signal, listener));
  const exitCode = new Promise<number>((resolve) => {
    listener = (signal) => {
      stopListening();
      announce();
      resolve(128 + constants.signals[signal]);
    };
    for (const signal of STOP_SIGNALS) process.on(signal, listener);
  });
  return { exitCode, stopListening };
}
