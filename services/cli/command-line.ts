import type { Configuration } from '../common/config/configuration.ts';
import { messageOf } from '../common/errors.ts';
import { systemPlatform } from '../common/platform/system-platform.ts';
import type { Command, CommandContext } from './command.ts';

async function hintAtMisspeltKeys(conf: Configuration, args: readonly string[]): Promise<void> {
  const { misspeltKeys } = await import('./misspelt-keys.ts');
  const defined = [...args.join('\0').matchAll(/\0-D\0?([^=\0]+)=/g)].map(([, key]) => [key, ''] as const);
  for (const hint of misspeltKeys(conf.with(Object.fromEntries(defined)))) process.stderr.write(`${hint}\n`);
}

/** Runs a command as this process. Hints about misspelt keys come after the lines that scripts parse. */
export async function runCommandLine(command: Command): Promise<void> {
  const args = process.argv.slice(2);
  let used: Configuration | undefined;
  const context: CommandContext = {
    configuration: async () => (used = await (await import('./configuration.ts')).currentConfiguration()),
    platform: systemPlatform,
    get stdin() {
      return process.stdin;
    },
    stdout: process.stdout,
    stderr: process.stderr,
  };
  try {
    process.exitCode = await command(args, context);
  } catch (error) {
    process.stderr.write(`${messageOf(error)}\n`);
    process.exitCode = 1;
  }
  if (used) await hintAtMisspeltKeys(used, args);
}
