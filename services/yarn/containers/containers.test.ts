import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { Header, create as createTar } from 'tar';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openFileSystems } from '../../cli/file-systems.ts';
import { Configuration } from '../../common/config/configuration.ts';
import { silentLogger } from '../../common/logging.ts';
import { isAlive, PATIENTLY } from '../test-support/processes.ts';
import { zipOf } from '../test-support/zip-of.ts';
import { ContainerRuntime, ExitStatus } from './index.ts';

const application = { id: 'application_1_0001', user: 'ada' };

async function setUp(settings = {}) {
  const root = mkdtempSync(join(tmpdir(), 'containers-'));
  const conf = new Configuration({
    'fs.defaultFS': 'file:///',
    'yarn.nodemanager.container-monitor.interval-ms': 50,
    'yarn.nodemanager.sleep-delay-before-sigkill.ms': 50,
    ...settings,
  });
  const directories = { localDirectory: join(root, 'local'), logDirectory: join(root, 'logs') };
  const runtime = await ContainerRuntime.start({
    ...directories,
    fileSystems: openFileSystems(conf),
    log: silentLogger,
  });
  onTestFinished(() => runtime.stop());
  let launched = 0;
  const launch = (script, spec = {}) =>
    runtime.launch({
      id: `c${++launched}`,
      application,
      command: ['sh', '-c', script],
      environment: { PATH: process.env.PATH },
      ...spec,
    });
  const source = (name, contents) => {
    writeFileSync(join(root, name), contents);
    return join(root, name);
  };
  return { root, runtime, launch, source };
}

const outputOf = (container) => readFileSync(join(container.logDirectory, 'stdout'), 'utf8');
const resource = (link, uri, type = 'FILE', more = {}) => ({
  resources: new Map([[link, { uri, type, ...more }]]),
});

async function printedPid(container) {
  await expect.poll(() => outputOf(container), PATIENTLY).toMatch(/\d\n/);
  return Number(outputOf(container));
}

describe('a container', () => {
  it('reports its exit code with the end of its errors, and leaves only its logs', async () => {
    const { launch } = await setUp();
    const container = launch('cat note; echo oops >&2; exit 3', { files: new Map([['note', 'hello']]) });
    expect(await container.exited).toEqual({
      exitCode: 3,
      diagnostics: 'Container exited with a non-zero exit code 3.\nEnd of stderr:\noops',
    });
    expect(outputOf(container)).toBe('hello');
    expect(existsSync(container.workDirectory)).toBe(false);
  });

  it('takes its children with it when it ends', async () => {
    const { launch } = await setUp();
    const container = launch('sleep 600 & echo $!');
    expect((await container.exited).exitCode).toBe(0);
    await expect.poll(() => isAlive(Number(outputOf(container))), PATIENTLY).toBe(false);
  });

  it('is killed if it ignores the request to stop', async () => {
    const { launch } = await setUp();
    const container = launch('trap "" TERM; sleep 600 & echo $!; wait');
    const child = await printedPid(container);
    expect(await container.stop(-105, 'enough')).toEqual({ exitCode: -105, diagnostics: 'enough' });
    await expect.poll(() => isAlive(child), PATIENTLY).toBe(false);
  });

  it('never starts if it is stopped first', async () => {
    const { launch } = await setUp();
    const container = launch('sleep 600');
    await container.stop();
    expect(await container.started).toBeUndefined();
  });

  it('dies with the daemon, even one that is killed outright', async () => {
    const { root } = await setUp();
    const contents = `import { spawnGroup } from './process-group.ts';
      spawnGroup({ command: ['sh', '-c', 'sleep 600 & echo $!; wait'], environment: process.env }, '.').stdout.pipe(process.stdout);`;
    const outfile = join(root, 'daemon.cjs');
    buildSync({
      stdin: { contents, resolveDir: import.meta.dirname },
      bundle: true,
      platform: 'node',
      outfile,
    });
    const daemon = spawn(process.execPath, [outfile]);
    const grandchild = Number(await once(daemon.stdout, 'data'));
    expect(isAlive(grandchild)).toBe(true);
    daemon.kill('SIGKILL');
    await expect.poll(() => isAlive(grandchild), PATIENTLY).toBe(false);
  });

  it('is stopped past its memory', async () => {
    const { launch } = await setUp();
    const hog = `"${process.execPath}" -e "globalThis.held = Buffer.alloc(100e6, 1); setTimeout(() => {}, 600e3)" & wait`;
    const exit = await launch(hog, { memoryMb: 100 }).exited;
    expect(exit.exitCode).toBe(ExitStatus.exceededMemory);
    expect(exit.diagnostics).toMatch(/beyond physical memory limits: it uses \d+ MB of 100 MB/);
  });

  it('keeps the start and the end of endless output', async () => {
    const { launch } = await setUp({ 'tusker.container.output.limit': 1000 });
    const container = launch('echo first; yes | head -c 1000000; echo last');
    await container.exited;
    expect(outputOf(container)).toMatch(
      /^first\n[y\n]+\[933475 bytes of output were dropped here\][y\n]+last\n$/,
    );
  });

  it('is stopped when the logs that it writes itself grow too large', async () => {
    const { launch, root } = await setUp({
      'yarn.nodemanager.container-log-monitor.dir-size-limit-bytes': 1000,
    });
    const container = launch(`yes | head -c 2000 >${root}/logs/${application.id}/c1/syslog; sleep 600`);
    expect((await container.exited).exitCode).toBe(ExitStatus.excessLogs);
  });
});

describe('localisation', () => {
  it('downloads a file once for an application, and removes it at the end', async () => {
    const { launch, source, runtime } = await setUp();
    const script = source('script.sh', '#!/bin/sh\necho original');
    await launch('true', resource('run', script)).exited;
    source('script.sh', 'changed');
    const second = launch('bin/run', resource('bin/run', script));
    await second.exited;
    expect(outputOf(second)).toBe('original\n');
    await runtime.finishApplication(application);
    expect(existsSync(runtime.applicationDirectory(application))).toBe(false);
  });

  it('refuses a file that is missing, or has changed since it was described', async () => {
    const { launch, source, root } = await setUp();
    const path = source('data', 'x');
    const stale = resource('data', path, 'FILE', { timestamp: Math.floor(statSync(path).mtimeMs) - 5000 });
    expect((await launch('true', stale).exited).diagnostics).toContain('changed on its file system');
    expect((await launch('true', resource('data', join(root, 'absent'))).exited).diagnostics).toMatch(
      /absent: File does not exist/,
    );
  });

  it('unpacks tar and zip archives, and the matching part of a job jar', async () => {
    const { launch, source, root } = await setUp();
    mkdirSync(join(root, 'lib'));
    source('lib/a', 'from tar');
    await createTar({ gzip: true, cwd: root, file: join(root, 'pack.tar.gz') }, ['lib']);
    const zip = zipOf({ 'lib/b': 'from zip', 'Main.class': '' });
    const resources = new Map([
      ['t', { uri: join(root, 'pack.tar.gz'), type: 'ARCHIVE' }],
      ['z', { uri: source('pack.zip', zip), type: 'ARCHIVE' }],
      ['j', { uri: source('job.jar', zip), type: 'PATTERN', pattern: '(?:classes/|lib/).*' }],
    ]);
    const container = launch('find t/ z/ j/ -type f | sed s,//,/, | LC_ALL=C sort; cat t/lib/a z/lib/b', {
      resources,
    });
    await container.exited;
    expect(outputOf(container)).toBe('j/job.jar\nj/lib/b\nt/lib/a\nz/Main.class\nz/lib/b\nfrom tarfrom zip');
  });

  it('lets no name lead out of its directory', async () => {
    const { launch, source, root } = await setUp();
    const upwards = '../../../../../../../../escaped';
    const tar = Buffer.alloc(1536);
    new Header({ path: upwards, type: 'File', size: 0, mode: 0o644 }).encode(tar);
    const file = { uri: source('plain', 'x'), type: 'FILE' };
    const refusals = [
      [resource('../escaped', file.uri), 'outside'],
      [
        {
          resources: new Map([
            ['a', file],
            ['a/escaped', file],
          ]),
        },
        'inside another resource',
      ],
      [resource('x', source('bad.zip', zipOf({ [upwards]: '' })), 'ARCHIVE'), 'invalid relative path'],
      [resource('x', source('bad.tar', tar), 'ARCHIVE'), "contains '..'"],
    ];
    for (const [spec, reason] of refusals)
      expect((await launch('true', spec).exited).diagnostics).toContain(reason);
    expect(() => launch('true', { application: { id: 'other', user: '..' } })).toThrow(
      'cannot be the name of a directory',
    );
    expect(execFileSync('find', [root, '-name', 'escaped'], { encoding: 'utf8' })).toBe('');
  });

  it('refuses an archive that is damaged or unpacks past the limit', async () => {
    const { launch, source } = await setUp({ 'tusker.container.archive.max-bytes': 10 });
    const failureOf = async (name, contents) =>
      (await launch('true', resource('x', source(name, contents), 'ARCHIVE')).exited).diagnostics;
    expect(await failureOf('fits.zip', zipOf({ a: '12345', b: '67890' }))).toBe('');
    expect(await failureOf('big.zip', zipOf({ a: '12345', b: '678901' }))).toContain('more than 10 bytes');
    expect(await failureOf('text.zip', 'not an archive')).toContain('Cannot localize');
    expect(await failureOf('text.tgz', 'not an archive')).toContain('Cannot localize');
  });
});
