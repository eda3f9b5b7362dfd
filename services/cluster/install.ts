import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { packageFile } from '../common/package-files.ts';
import { checkUnused, HOME_ENTRIES, layOutHome } from './home.ts';

const PACKAGE_FILES = ['package.json', 'LICENSE', 'dist', 'conf', 'docs/labs', 'images/home', 'images/java'];

/** What the bundle leaves out because it is native: each package, what loads it, and the parts needed to run. */
const NATIVE_PACKAGES: readonly { name: string; loadedBy?: string; parts: string[] }[] = [
  { name: 'better-sqlite3', parts: ['LICENSE', 'lib', 'build/Release/better_sqlite3.node'] },
  { name: 'bindings', loadedBy: 'better-sqlite3', parts: ['LICENSE.md', 'bindings.js'] },
  { name: 'file-uri-to-path', loadedBy: 'bindings', parts: ['LICENSE', 'index.js'] },
  { name: 'esbuild', parts: ['LICENSE.md', 'lib'] },
  { name: `@esbuild/${process.platform}-${process.arch}`, loadedBy: 'esbuild', parts: ['bin'] },
];

/** Makes a HADOOP_HOME that needs only Node, for machines of the same kind. It has no links, which `scp -r` refuses. */
export function install(home: string, confName: string): void {
  mkdirSync(home, { recursive: true });
  checkUnused(home, HOME_ENTRIES);
  const copy = (from: string, to: string): void =>
    cpSync(from, join(home, 'lib/tusker', to), { recursive: true });
  for (const name of PACKAGE_FILES) copy(packageFile(name), name);

  const manifests = new Map<string | undefined, string>([[undefined, packageFile('package.json')]]);
  for (const { name, loadedBy, parts } of NATIVE_PACKAGES) {
    const manifest = createRequire(manifests.get(loadedBy) as string).resolve(`${name}/package.json`);
    manifests.set(name, manifest);
    for (const part of ['package.json', ...parts])
      copy(join(dirname(manifest), part), join('node_modules', name, part));
  }

  const confDirectory = join(home, confName);
  layOutHome(home, confDirectory);
  // As in Hadoop, a new installation is pseudo-distributed.
  for (const name of ['masters', 'slaves']) writeFileSync(join(confDirectory, name), 'localhost\n');
}
