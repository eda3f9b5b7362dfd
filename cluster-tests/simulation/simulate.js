// Bundles the product with the simulator, and runs it. In one bundle no module is loaded half-way through a run,
// which would take real time and so not replay.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { without } from './safeguards.js';
import { substitutes } from './substitutes.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const outfile = here(`../../.cache/simulation-${process.pid}.mjs`);
const withoutAt = process.argv.indexOf('--without');

await build({
  entryPoints: [here(process.argv[2] === '--nodes' ? 'scale/main.ts' : 'main.ts')],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  supported: { 'dynamic-import': false },
  external: ['better-sqlite3', 'esbuild'],
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
  logLevel: 'warning',
  plugins: [...(withoutAt < 0 ? [] : [without(process.argv[withoutAt + 1])]), substitutes],
});
process.on('exit', () => rmSync(outfile));
await import(outfile);
