import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { openFileSystems } from '../../../services/cli/file-systems.ts';
import { readWhole, writeWhole } from '../../../services/common/fs/whole-file.ts';
import { packageFile } from '../../../services/common/package-files.ts';
import { systemPlatform } from '../../../services/common/platform/system-platform.ts';
import { currentUser } from '../../../services/common/user.ts';
import { scratchDirectory } from '../../support/cluster.ts';

export const PROGRAMS = join(import.meta.dirname, 'programs');

/** Files of falling size, so that map N reads file N. */
export const INPUT = { a: 'hello you\nhello me\n', b: 'hello again\n', c: 'you\n' };
export const COUNTS = 'again\t1\nhello\t3\nme\t1\nyou\t2\n';

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 25 });

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

let nextDirectory = 0;

/** One test's input and output on a cluster, and the clients that it starts. */
export async function workspace({ conf, env }, settings = {}, files = INPUT, user = currentUser()) {
  const fileSystems = openFileSystems(conf, systemPlatform, user);
  onTestFinished(() => fileSystems.close());
  const { fs, path: directory } = await fileSystems.resolve(`test-${nextDirectory++}`);
  const [input, output] = [`${directory}/in`, `${directory}/out`];
  await Promise.all(Object.entries(files).map(([name, text]) => writeWhole(fs, `${input}/${name}`, text)));
  const local = scratchDirectory();
  const [marks, temporary] = [join(local, 'marks'), join(local, 'tmp')];
  for (const each of [marks, temporary]) mkdirSync(each);

  function start(args, cwd = PROGRAMS) {
    const child = spawn(process.execPath, [packageFile('dist/tusker.js'), ...args], {
      cwd,
      env: { ...process.env, ...env, TMPDIR: temporary, HADOOP_USER_NAME: user },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const printed = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (printed[name] += text));
    const ended = once(child, 'close').then(([code]) => ({ code, ...printed }));
    return { child, printed, ended };
  }

  const options = (more) =>
    Object.entries({ marks, ...settings, ...more }).flatMap(([key, value]) => ['-D', `${key}=${value}`]);
  const mark = (attempt) => JSON.parse(readFileSync(join(marks, attempt), 'utf8'));
  const attempts = () => readdirSync(marks).filter((name) => name !== 'go');
  const names = async (path) => (await fs.list(path)).map((entry) => entry.path.split('/').at(-1));

  return {
    ...{ fs, input, output, local, options, start, attempts, mark, names },
    submit: (program, more = {}, paths = [input, output]) =>
      start(['run', program, ...options(more), ...paths]),
    mapred: (...args) => start(['mapred', 'job', ...options(), ...args]).ended,
    started: (attempt) => eventually(() => mark(attempt)),
    go: () => writeFileSync(join(marks, 'go'), ''),

    /** Checks that the job has succeeded, with whole output. */
    async expectOutput(result, expected = COUNTS) {
      expect(result.code, result.stderr).toBe(0);
      const [success, ...parts] = await names(output);
      expect(success).toBe('_SUCCESS');
      const texts = await Promise.all(parts.map((part) => readWhole(fs, `${output}/${part}`)));
      expect(
        texts
          .join('')
          .split(/(?<=\n)/)
          .sort()
          .join(''),
      ).toBe(expected);
    },

    async expectNothingLeft({ outputs = ['out'], workerDirectories = [], clientFiles = [] } = {}) {
      await eventually(async () => {
        expect(attempts().filter((attempt) => isAlive(mark(attempt).pid))).toEqual([]);
        expect(await names(directory)).toEqual(['in', ...outputs]);
        expect(readdirSync(temporary)).toEqual(clientFiles);
        const staging = `${fs.homeDirectory}/.staging`;
        const staged = (await fs.status(staging)) ? await names(staging) : [];
        expect(staged.filter((name) => name.startsWith('job_'))).toEqual([]);
        const cached = workerDirectories.filter(existsSync).flatMap((each) => readdirSync(each));
        expect(cached).toEqual([]);
      });
    },
  };
}

/** The value of a line of the counter block. */
export function counter({ stderr }, title) {
  return Number(new RegExp(`^\t\t${title}=(\\d+)$`, 'm').exec(stderr)?.[1] ?? 0);
}

export const jobIdIn = ({ stderr }) => /Running job: (\S+)/.exec(stderr)[1];
