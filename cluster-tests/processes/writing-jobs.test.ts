/** The guide's programs pass the type checker, and its commands print what it shows. */
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { packageFile } from '../../services/common/package-files.ts';
import { runCommand, scratchDirectory, succeed } from '../support/cluster.ts';

const guide = readFileSync(packageFile('docs/writing-jobs.md'), 'utf8');
const programs = [...guide.matchAll(/^```ts\n\/\/ (\S+)\n(.*?)^```/gms)];

/** A project that holds the guide's files, and depends on Tusker. */
function project() {
  const cwd = scratchDirectory();
  for (const [, name, code] of programs) writeFileSync(join(cwd, name), code);
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(packageFile(), join(cwd, 'node_modules/tusker'));
  return cwd;
}

test('the commands print what the guide shows', async () => {
  const transcript = [...guide.matchAll(/^```console\n(.*?)^```/gms)].map(([, lines]) => lines).join('');
  const commands = [...transcript.matchAll(/^\$ (.*)/gm)].map(([, command]) => command);
  const script = ['tusker() { "$NODE" "$TUSKER" "$@"; }', ...commands].join('\n');
  const env = { NODE: process.execPath, TUSKER: packageFile('dist/tusker.js') };
  const { stdout, stderr } = await runCommand(['bash', '-ec', script], { cwd: project(), env });
  expect(stdout, stderr).toBe(transcript.replace(/^\$ .*\n/gm, ''));
});

test('the test of a job passes', async () => {
  const cwd = project();
  const [entry, outfile] = ['warmest.test.ts', 'built.js'].map((name) => join(cwd, name));
  const format = { platform: 'node', format: 'esm', packages: 'external' } as const;
  buildSync({ entryPoints: [entry], outfile, bundle: true, ...format });
  expect(await succeed(runCommand([process.execPath, outfile]))).toBe('');
});

test('the programs are well typed', () => {
  const cwd = project();
  const files = programs.map(([, name]) => join(cwd, name));
  const program = ts.createProgram(files, {
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    module: ts.ModuleKind.NodeNext,
    types: ['node'],
    typeRoots: [packageFile('node_modules/@types')],
    paths: { tusker: [packageFile('services/index.ts')] },
  });
  const problems = files.flatMap((file) => program.getSemanticDiagnostics(program.getSourceFile(file)));
  expect(ts.formatDiagnostics(problems, ts.createCompilerHost({}))).toBe('');
});
