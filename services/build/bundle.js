// Bundles every entry point into dist/.
import { chmodSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { writeKnownKeys } from './known-keys.js';

/** Packages that hold or load a native binary. */
const external = ['better-sqlite3', 'dockerode', 'esbuild'];

const shared = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
};

/** The runtime is copied away from node_modules. Unlike import, require() can still find it, by NODE_PATH. */
const requireExternals = {
  name: 'require-externals',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${external.join('|')})$`) }, ({ path, namespace }) =>
      namespace === 'required' ? { path, external: true } : { path, namespace: 'required' },
    );
    bundler.onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  // Dynamic imports become chunks, so a command loads only what it runs.
  build({
    ...shared,
    entryPoints: {
      tusker: 'services/cli/main.ts',
      index: 'services/index.ts',
      rpc: 'services/rpc.ts',
      testing: 'services/testing.ts',
    },
    external,
    outdir: 'dist',
    splitting: true,
    sourcemap: true,
    sourcesContent: false,
  }),
  build({
    ...shared,
    entryPoints: ['services/cli/mapreduce/job-client.ts'],
    outfile: 'dist/job-client.js',
    plugins: [requireExternals],
  }),
  // Task processes and the ApplicationMaster are one file, so that they can travel to any YARN cluster.
  build({
    ...shared,
    entryPoints: ['services/cli/mapreduce/runtime.ts'],
    outfile: 'dist/runtime.mjs',
    plugins: [requireExternals],
  }),
  build({
    entryPoints: ['main.tsx', 'main.css', 'logo.svg'].map((name) => `services/console/browser/${name}`),
    outdir: 'dist/console',
    bundle: true,
    minify: true,
    format: 'esm',
    loader: { '.svg': 'copy' },
    logLevel: 'warning',
  }),
]);
chmodSync('dist/tusker.js', 0o755);
writeKnownKeys('dist/known-keys.json');
