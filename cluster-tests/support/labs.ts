import { expect } from 'vitest';
import { succeed } from './cluster.ts';

export { shippedLabs } from '../../services/cli/lab/catalogue.ts';

/**
 * Sees every check of a lab fail, solves it, sees them pass, and resets it. `shell` runs a script as the student,
 * who finds the lab's solution folder at `solution`. `onHost` is for steps that cannot be typed in that shell.
 */
export async function solveLab(name, shell, solution, onHost = async () => {}) {
  const grade = async () => {
    const { code, stdout, stderr } = await shell(`tusker lab check ${name} --json`);
    expect(stdout, stderr).not.toBe('');
    const { passed, checks } = JSON.parse(stdout);
    expect(code).toBe(passed ? 0 : 1);
    return checks;
  };
  await succeed(shell(`tusker lab start ${name}; test -f ${name}/README.md -a -f ${name}/README.zh.md`));
  expect((await grade()).filter(({ passed, hint }) => passed || !hint)).toEqual([]);
  await onHost();
  await succeed(shell(`cd ${name}; cp ${solution}/* .; bash -euo pipefail solve.sh`));
  expect((await grade()).filter(({ passed }) => !passed)).toEqual([]);
  await succeed(shell(`tusker lab reset ${name}; test -f ${name}/solve.sh`));
  expect((await grade()).filter(({ passed }) => !passed)).not.toEqual([]);
}
