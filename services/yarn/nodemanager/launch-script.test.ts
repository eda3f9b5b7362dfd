import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { launchScript } from './launch-script.ts';

const run = (variables, ...commands) =>
  execFileSync('bash', ['-c', launchScript(new Map(variables), commands, '/logs')], {
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
    env: { PATH: process.env.PATH, HELD: 'held' },
  });

it('expands the markers of commands and variables', () => {
  expect(run([['CP', '{{HELD}}<CPS><LOG_DIR>/*']], 'printenv', 'CP;', 'echo <LOG_DIR> {{HELD}}')).toBe(
    'held:/logs/*\n/logs held\n',
  );
});

it('sets a variable after those that it refers to', () => {
  expect(
    run(
      [
        ['A', '$B-${C}'],
        ['B', 'b$C'],
        ['C', 'c'],
        ['HELD', '$HELD+'],
      ],
      'echo $A $HELD',
    ),
  ).toBe('bc-c held+\n');
});

it('unquotes an argument as Spark quotes it', () => {
  expect(run([], 'printf %s', String.raw`'it'\''s \"\$5\" {a}}'`)).toBe(`it's "$5" {a}}`);
});

it('refuses a name that is not a variable', () => {
  expect(() => run([['A;B', '']], 'true')).toThrow('cannot be the name');
});
