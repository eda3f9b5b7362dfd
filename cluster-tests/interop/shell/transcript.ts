import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isGlob } from '../../../services/common/fs/glob.ts';
import { scratchDirectory } from '../support/programs.ts';
import { LOCAL_FILES, USERS } from './sequences.ts';

const RESET = [
  ['-rm', '-r', '-f', '-skipTrash', '/*'],
  ['-mkdir', '-p', '/lab', ...USERS.map((user) => `/user/${user}`), '.'],
  ['-chmod', '777', '/lab'],
  ...USERS.map((user) => ['-chown', user, `/user/${user}`]),
].map((args) => ({ args }));

const AUDIT = [
  ['-ls', '-R', '/lab'],
  ['-count', '/user/*'],
  ['-checksum', '/lab/*', '/lab/*/*'],
].map((args) => ({ args }));

function localFolder() {
  const folder = scratchDirectory();
  for (const [name, contents] of Object.entries(LOCAL_FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  mkdirSync(join(folder, 'out'));
  return folder;
}

/** Takes away whatever was downloaded, and gives its contents. */
function collect(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => !name.endsWith('.crc'));
  const contents = (path) => (statSync(path).isDirectory() ? 'directory' : readFileSync(path, 'utf8'));
  const found = names.sort().map((name) => [name, contents(join(folder, name))]);
  for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true });
  return found;
}

/** Drops what only one side says: Hadoop's usage text and log lines, and our hints. */
function comparable(stderr) {
  return stderr
    .replace(/^Usage: .*/ms, '')
    .replace(/^(Hint: |Moved: ).*\n/gm, '')
    .replaceAll('. Consider using -skipTrash option', '');
}

/** Runs `steps` on an emptied file system, and records all that they print and download, less times and ports. */
export async function transcript(tools, hdfs, steps) {
  const local = localFolder();
  const timeless = (text) =>
    text
      .replaceAll(local, 'LOCAL')
      .replaceAll(hdfs, 'HDFS')
      .replace(/(?!2020)\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?/g, 'DATE')
      .replace(/\d{13}(?!\d)/g, (digits) => (Math.abs(digits - Date.now()) < 3_600_000 ? 'NOW' : digits))
      .replace(/(?<=\.Trash\/)\d{12}(-\d+)?/g, 'CHECKPOINT');
  const record = [];
  for (const { tool = 'fs', args, user, input } of [...RESET, ...steps, ...AUDIT]) {
    const words = args.map((word) => word.replace(/^LOCAL/, local).replace(/^HDFS/, hdfs));
    const { code, stdout, stderr } = await tools.run(tool, ['-fs', hdfs, ...words], { user, input });
    const downloaded = timeless(JSON.stringify(collect(join(local, 'out'))));
    record.push({
      command: `${user ?? 'superuser'}$ ${tool} ${args.join(' ')}`,
      code,
      stdout: timeless(stdout),
      // The two search for a glob's matches by different calls, which may be refused in different words.
      stderr: args.some(isGlob) ? stderr !== '' && code !== 0 : timeless(comparable(stderr)),
      // Hadoop's -getmerge leaves a partial file when it fails.
      downloaded: args[0] === '-getmerge' && code !== 0 ? undefined : downloaded,
    });
  }
  // What the reset finds depends on what ran before.
  return record.slice(RESET.length);
}
