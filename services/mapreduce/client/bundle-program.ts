import { isUtf8 } from 'node:buffer';
import { readFile, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { resolve } from 'node:path';
import { build, formatMessages, type BuildFailure, type Plugin } from 'esbuild';
import { illegalArgument } from '../../common/errors.ts';
import { packageFile } from '../../common/package-files.ts';
import { API_KEY } from './program.ts';

/** CommonJS packages in the bundle call require() for Node's own modules. */
const REQUIRE =
  "import { createRequire as __tuskerRequire } from 'node:module'; " +
  'const require = __tuskerRequire(import.meta.url);';

/** The program is the body of a function, so that each task starts with fresh module variables, as in Hadoop. */
const OPENING = `${REQUIRE} export default async function load() { let __tuskerExports;`;
const CLOSING = 'return __tuskerExports; }';

const entryFor = (file: string): string =>
  `import * as program from ${JSON.stringify(resolve(file))}; __tuskerExports = program;`;

/** A function cannot hold an import statement, so Node's own modules are required. */
const builtInPlugin: Plugin = {
  name: 'built-in',
  setup(bundler) {
    bundler.onResolve({ filter: /^\w/ }, ({ path, kind }) =>
      kind === 'import-statement' && isBuiltin(path) ? { path, namespace: 'built-in' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'built-in' }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
  },
};

/** Naming each export lets esbuild point at a mistyped import. */
function apiPlugin(names: readonly string[]): Plugin {
  const contents = `export const { ${names.join(', ')} } = globalThis[Symbol.for('${API_KEY}')];`;
  return {
    name: 'tusker',
    setup(bundler) {
      bundler.onResolve({ filter: /^tusker$/ }, () => ({ path: 'tusker', namespace: 'api' }));
      bundler.onResolve({ filter: /^tusker\/rpc$/ }, () => ({ path: packageFile('dist/rpc.js') }));
      bundler.onLoad({ filter: /^tusker$/, namespace: 'api' }, () => ({ contents }));
    },
  };
}

/** esbuild would take the Chinese strings of a GBK file for other characters, without a word. */
const utf8Plugin: Plugin = {
  name: 'encoding',
  setup(bundler) {
    bundler.onLoad({ filter: /\.([cm]?[jt]s|json)$/, namespace: 'file' }, async ({ path }) => {
      if (path.includes('node_modules') || isUtf8(await readFile(path))) return undefined;
      return { errors: [{ text: `${path} is not UTF-8. Save it in that encoding` }] };
    });
  },
};

/** Writes the job file and all that it imports as one module, with a source map that holds the sources. */
export async function bundleProgram(file: string, bundlePath: string, apiNames: string[]): Promise<void> {
  try {
    const { outputFiles } = await build({
      stdin: { contents: entryFor(file), resolveDir: process.cwd() },
      bundle: true,
      format: 'esm',
      platform: 'node',
      target: 'node20',
      sourcemap: 'inline',
      // With no output file, the map names each source as the user would from the working directory.
      write: false,
      banner: { js: OPENING },
      footer: { js: CLOSING },
      plugins: [apiPlugin(apiNames), builtInPlugin, utf8Plugin],
      logLevel: 'silent',
    });
    await writeFile(bundlePath, outputFiles[0].contents);
  } catch (cause) {
    const { errors } = cause as Partial<BuildFailure>;
    if (!errors) throw cause;
    const messages = await formatMessages(errors, { kind: 'error', color: false });
    throw illegalArgument(`Cannot compile ${file}:\n${messages.join('').trimEnd()}`, { cause });
  }
}
