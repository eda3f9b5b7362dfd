// Bundles every entry point into dist/. Dynamic imports become chunks, so a command loads only what it runs.
import { chmodSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const entryPoints = {
  tusker: 'services/cli/main.ts',
  index: 'services/index.ts',
};

/** Packages that hold or load a native binary. */
const external = ['better-sqlite3', 'dockerode', 'esbuild'];

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints,
  external,
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  sourcemap: true,
  sourcesContent: false,
  logLevel: 'warning',
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
});
chmodSync('dist/tusker.js', 0o755);
