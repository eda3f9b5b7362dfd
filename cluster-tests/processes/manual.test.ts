/** The manual's links lead somewhere, and its programs run. */
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { packageFile } from '../../services/common/package-files.ts';
import { runCommand, scratchDirectory, succeed, tusker } from '../support/cluster.ts';

const pages = [
  'README.md',
  ...readdirSync(packageFile('docs'), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'));
const read = (page) => readFileSync(packageFile(page), 'utf8');
const programs = (page) => [...read(page).matchAll(/^```ts\n(.*?)^```/gms)].map(([, code]) => code);

const anchors = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(packageFile(target)) && (!anchor || anchors(target).includes(anchor));
}

/** Inside the package, `tusker` resolves to the package itself. */
function runProgram(code) {
  const [{ text }] = buildSync({ stdin: { contents: code, loader: 'ts' }, write: false }).outputFiles;
  return runCommand([process.execPath, '--input-type=module', '--eval', text], { cwd: packageFile() });
}

test('every link leads to a file and a heading', () => {
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)]
      .filter(([, link]) => !leadsSomewhere(page, link))
      .map(([, link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("the README's job counts words", async () => {
  const cwd = scratchDirectory();
  writeFileSync(join(cwd, 'wordcount.ts'), programs('README.md')[0]);
  writeFileSync(join(cwd, 'words'), 'b a b\n');
  await succeed(tusker(['run', 'wordcount.ts', '-fs', 'local', '-jt', 'local', 'words', 'counts'], { cwd }));
  expect(readFileSync(join(cwd, 'counts/part-r-00000'), 'utf8')).toBe('a\t1\nb\t2\n');
});

test('the RPC example gets its answer', async () => {
  expect(await succeed(runProgram(programs('docs/rpc.md')[0]))).toBe('{ greeted: true }\n');
});

test("the fixture's example reads its file past a dead DataNode", async () => {
  expect(await succeed(runProgram(`${programs('docs/testing.md')[0]}\nconsole.log(stdout)`))).toBe('kept\n');
});
