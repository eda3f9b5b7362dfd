import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

const fake = (name) => fileURLToPath(new URL(`world/node/${name}.ts`, import.meta.url));

const FAKE_MODULES = {
  'node:fs': fake('fs'),
  'node:fs/promises': fake('fs'),
  'node:http': fake('http'),
  'better-sqlite3': fake('sqlite'),
};

/** The product's code that goes to Node directly, where the daemons go through the platform. */
const DIRECT_USERS =
  /\/services\/(mapreduce\/(task\/|shuffle\/|hosts\/task-|client\/yarn-submission)|common\/state-database)/;

/** An esbuild plugin that gives that code the simulated world in place of Node's. */
export const substitutes = {
  name: 'substitutes',
  setup(bundler) {
    bundler.onResolve({ filter: /^(node:|better-sqlite3)/ }, ({ path, importer }) =>
      DIRECT_USERS.test(importer) && path in FAKE_MODULES ? { path: FAKE_MODULES[path] } : undefined,
    );
    bundler.onResolve({ filter: /allowed-clients/ }, ({ importer }) =>
      importer.endsWith('rpc/server.ts') ? { path: fake('allowed-clients') } : undefined,
    );
    bundler.onLoad({ filter: DIRECT_USERS }, async ({ path }) => ({
      contents: withFakeGlobals(path, await readFile(path, 'utf8')),
      loader: 'ts',
    }));
  },
};

export function withFakeGlobals(path, source) {
  if (!DIRECT_USERS.test(path)) return source;
  return `import { performance, process } from ${JSON.stringify(fake('globals'))};${source}`;
}
