// Lets `npm start` and `npm test` work on a fresh clone, and on the source as it is now.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// npm writes this file last. Installing also builds.
const isInstalled = existsSync('node_modules/.package-lock.json');
const args = isInstalled ? ['run', '--silent', 'build'] : ['ci', '--include=dev', '--no-audit', '--no-fund'];
if (!isInstalled)
  console.log('Installing dependencies. This takes a minute or two if SQLite has to be compiled.');
process.exitCode =
  spawnSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: 'inherit' }).status ?? 1;
