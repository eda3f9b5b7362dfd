import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageFile } from '../../../services/common/package-files.ts';
import { runCommand, succeed, tusker } from '../../support/cluster.ts';

export const docker = (args, options = {}) => runCommand(['docker', ...args], options);

export const uniqueName = () => `tusker-test-${randomBytes(4).toString('hex')}`;

export const supportFile = (name) => readFileSync(join(import.meta.dirname, name), 'utf8');

/** What a fresh clone holds for Compose, under a project name of its own. */
export function composeProject() {
  const dir = mkdtempSync(join(tmpdir(), 'compose-'));
  for (const name of ['docker-compose.yml', 'conf'])
    cpSync(packageFile(name), join(dir, name), { recursive: true });
  const options = { cwd: dir, env: { COMPOSE_PROJECT_NAME: uniqueName() } };
  const compose = (...args) => succeed(docker(['compose', ...args], options));
  const tryOn = (host, script) =>
    docker(['compose', 'exec', '-T', host, 'bash', '-euo', 'pipefail', '-c', script], options);
  return {
    dir,
    compose,
    tryOn,
    on: (host, script) => succeed(tryOn(host, script)),
    tusker: (...args) => succeed(tusker(args, options)),
    up: () => compose('up', '--wait', '--wait-timeout', '180'),
    remove: () => compose('down', '--volumes', '--remove-orphans', '--timeout', '1'),

    /** Moves every published port, and gives the new number for each old one. */
    async movePorts() {
      const lines = await succeed(tusker(['compose', 'ports'], options));
      writeFileSync(join(dir, '.env'), lines);
      return Object.fromEntries(
        [...lines.matchAll(/_(\d+)=(\d+)/g)].map(([, from, to]) => [from, Number(to)]),
      );
    },
  };
}
