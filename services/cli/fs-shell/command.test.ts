import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
  appendFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { deflateSync, gzipSync } from 'node:zlib';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { Configuration } from '../../common/config/configuration.ts';
import { systemPlatform } from '../../common/platform/system-platform.ts';
import { command } from './command.ts';
import { runCommand } from './test-support/run-command.ts';

const conf = new Configuration({ 'fs.defaultFS': 'file:///' });
let root;

/** `~` stands for the test's folder, in the command and in what it prints. */
async function fs(line, options = {}) {
  const words = (Array.isArray(line) ? line : line.split(' ')).map((word) => word.replace('~', root));
  const { code, stdout, stderr } = await runCommand(command, conf, words, options);
  return { code, stdout: stdout.replaceAll(root, '~'), stderr: stderr.replaceAll(root, '~') };
}

function write(files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), contents);
  }
}

const read = (name) => readFileSync(join(root, name), 'utf8');
const failing = (code) =>
  new Writable({ write: (_chunk, _encoding, done) => done(Object.assign(new Error(code), { code })) });

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'shell-'));
});

describe('mistakes', () => {
  it.each([
    ['-mkdr ~/a', 'Did you mean "-mkdir"?'],
    ['ls', 'Did you mean "-ls"?'],
    ['-copyfromlocal a b', 'Did you mean "-copyFromLocal"?'],
    ['-rm -skiptrash ~/a', 'Did you mean "-skipTrash"?'],
    ['-rm -rf ~/a', 'Write each option by itself: -r -f'],
    ['\u2013ls', 'Type "-ls" with a plain hyphen.'],
    ['-mkdir \u2013p ~/a', 'Type "-p" with a plain hyphen.'],
  ])('%s ends with a hint', async (line, hint) => {
    const { code, stdout, stderr } = await fs(line);
    expect([code, stdout]).toEqual([255, '']);
    expect(stderr.trimEnd().split('\n').pop()).toContain(hint);
    expect(readdirSync(root)).toEqual([]);
  });

  it.each(['-createSnapshot ~', '-setfacl -m user:a:r-- ~', '-ls -e ~', '-count -q -t ~', '-get -crc ~ ~/x'])(
    '%s fails loudly',
    async (line) => {
      expect(await fs(line)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('Tusker does not support'),
      });
    },
  );

  it('explains every command that it lists', async () => {
    const names = (await fs('-usage')).stdout.match(/(?<=^\t\[)-\w+/gm);
    expect(names).toEqual(expect.arrayContaining(['-ls', '-put', '-expunge']));
    for (const name of names)
      expect((await fs(['-help', name.slice(1)])).stdout).toMatch(new RegExp(`^${name}.* :\n  \\w`));
  });
});

describe('copying', () => {
  it('copies a tree of more files than go at once, and reports clashes in order', async () => {
    const names = Array.from({ length: 100 }, (_, index) => `f${String(index).padStart(3, '0')}`);
    write(Object.fromEntries(names.map((name) => [`in/${name}`, name])));
    const taken = names.filter((_, index) => index % 7 === 0);
    write(Object.fromEntries(taken.map((name) => [`out/in/${name}`, 'old'])));

    const { code, stderr } = await fs('-put ~/in ~/out');
    expect(code).toBe(1);
    expect(stderr).toBe(taken.map((name) => `put: \`~/out/in/${name}': File exists\n`).join(''));
    expect(names.map((name) => read(`out/in/${name}`))).toEqual(
      names.map((name) => (taken.includes(name) ? 'old' : name)),
    );
  });

  it('lets the first of two sources with one name win', async () => {
    write({ 'a/x': 'first', 'b/x': 'second', 'out/other': '' });
    expect(await fs('-cp ~/a/x ~/b/x ~/out')).toMatchObject({
      code: 1,
      stderr: "cp: `~/out/x': File exists\n",
    });
    expect(read('out/x')).toBe('first');
  });

  it('does not overwrite a source that is named like a temporary file', async () => {
    write({ 'in/x': 'plain', 'in/x._COPYING_': 'left over' });
    expect((await fs('-cp ~/in ~/out')).code).toBe(0);
    expect([read('out/x'), read('out/x._COPYING_')]).toEqual(['plain', 'left over']);
  });

  it('keeps the old file, and nothing else, when the source fails', async () => {
    write({ x: 'old' });
    const stdin = new PassThrough();
    const result = fs('-put -f - ~/x', { stdin });
    await vi.waitUntil(() => existsSync(join(root, 'x._COPYING_')));
    stdin.destroy(new Error('broken'));
    expect(await result).toMatchObject({ code: 1, stderr: 'put: broken\n' });
    expect([readdirSync(root), read('x')]).toEqual([['x'], 'old']);
  });

  it('leaves nothing behind when interrupted', async () => {
    const stdin = new PassThrough();
    stdin.write('part');
    const result = fs('-put - ~/x', { stdin });
    await vi.waitUntil(() => existsSync(join(root, 'x._COPYING_')));
    process.listeners('SIGINT').at(-1)('SIGINT');
    expect(await result).toMatchObject({ code: 130, stderr: 'put: Interrupted\n' });
    expect(readdirSync(root)).toEqual([]);
  });

  it('removes only those sources that it moved', async () => {
    write({ a: 'a', b: 'b', 'out/b': 'old' });
    expect((await fs('-moveFromLocal ~/a ~/b ~/out')).code).toBe(1);
    expect(readdirSync(root)).toEqual(['b', 'out']);
    await fs('-moveFromLocal -f ~/b ~/b');
    expect(read('b')).toBe('b');
  });

  it('appends nothing unless every source is there', async () => {
    write({ a: 'a', log: 'old' });
    expect((await fs('-appendToFile ~/a ~/missing ~/log')).code).toBe(1);
    expect(read('log')).toBe('old');
  });

  it('shows a bar on a terminal once a transfer is long', async () => {
    const stdin = new PassThrough();
    stdin.write(Buffer.alloc(2048));
    let shown = '';
    const stderr = Object.assign(new PassThrough(), { isTTY: true }).on('data', (chunk) => (shown += chunk));
    const clock = {
      ...systemPlatform.clock,
      after: (_delay, action) => systemPlatform.clock.after(0, action),
    };
    const result = fs('-put - ~/x', { stdin, stderr, platform: { ...systemPlatform, clock } });
    await vi.waitUntil(() => shown.includes('2 KB'), 10_000);
    stdin.end();
    expect((await result).code).toBe(0);
  });
});

describe('printing', () => {
  it('decodes by content or by suffix', async () => {
    write({ packed: gzipSync('gzip\n'), 'x.deflate': deflateSync('zlib\n'), short: 'a', empty: '' });
    expect((await fs('-text ~/packed ~/x.deflate ~/empty ~/short')).stdout).toBe('gzip\nzlib\na');
  });

  it('is quiet about a closed pipe, and finishes its work', async () => {
    write({ a: 'a', b: 'b' });
    expect(await fs('-cat ~/a ~/b', { stdout: failing('EPIPE') })).toMatchObject({ code: 0, stderr: '' });
    expect(await fs('-rm ~/a ~/b', { stdout: failing('EPIPE') })).toMatchObject({ code: 0, stderr: '' });
    expect(readdirSync(root)).toEqual([]);
  });

  it('fails when its output is lost', async () => {
    write({ a: 'a' });
    expect(await fs('-cat ~/a', { stdout: failing('ENOSPC') })).toMatchObject({
      code: 1,
      stderr: 'cat: Unable to write to output stream: ENOSPC\n',
    });
  });

  it('follows a file until its reader leaves', async () => {
    write({ log: 'one\n' });
    let seen = '';
    const stdout = new Writable({
      write(chunk, _encoding, done) {
        seen += chunk;
        if (seen === 'one\n') appendFileSync(join(root, 'log'), 'two\n');
        done(seen === 'one\n' ? null : Object.assign(new Error('closed'), { code: 'EPIPE' }));
      },
    });
    expect((await fs('-tail -f -s 5 ~/log', { stdout })).code).toBe(0);
    expect(seen).toBe('one\ntwo\n');
  });
});

describe('changing', () => {
  it.each([
    ['u+x,u-w', 0o544],
    ['go=x', 0o611],
    ['a+X', 0o644],
    ['-r', 0o200],
    ['+t', 0o1644],
    ['0750', 0o750],
  ])('-chmod %s', async (mode, expected) => {
    write({ a: '' });
    await fs('-chmod 644 ~/a');
    await fs(`-chmod ${mode} ~/a`);
    expect(statSync(join(root, 'a')).mode & 0o1777).toBe(expected);
  });

  it('refuses a timestamp that is no date', async () => {
    expect((await fs('-touch -t 20240230:120000 ~/a')).code).toBe(255);
    expect(readdirSync(root)).toEqual([]);
  });

  it('asks before -safely deletes many files', async () => {
    write({ 'd/a': '', 'd/b': '' });
    const line = '-D hadoop.shell.safely.delete.limit.num.files=1 -rm -r -safely ~/d';
    expect((await fs(line, { input: 'n\n' })).stderr).toContain('aborted');
    expect((await fs(line, { input: '' })).stderr).toContain('aborted');
    expect((await fs(line, { input: 'Y\r\n' })).stdout).toBe('Deleted ~/d\n');
  });
});
