#!/usr/bin/env node
import { messageOf } from '../common/errors.ts';
import { systemPlatform } from '../common/platform/system-platform.ts';
import type { CommandContext } from './command.ts';
import { command } from './programs/tusker.ts';

const context: CommandContext = {
  configuration: async () => (await import('./configuration.ts')).currentConfiguration(),
  platform: systemPlatform,
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
};

try {
  process.exitCode = await command(process.argv.slice(2), context);
} catch (error) {
  process.stderr.write(`${messageOf(error)}\n`);
  process.exitCode = 1;
}
