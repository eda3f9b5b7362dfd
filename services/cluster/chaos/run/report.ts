import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../../common/errors.ts';
import { escapeXml } from '../../../common/xml.ts';

export interface Check {
  readonly name: string;
  /** What was looked at. */
  readonly detail?: string;
  /** None, if it passed. */
  readonly problems: readonly string[];
}

export interface PlayedFault {
  readonly atMs: number;
  readonly command: string;
  readonly holdMs: number;
}

export interface ChaosReport {
  readonly seed: number;
  readonly passed: boolean;
  readonly durationMs: number;
  /** Where in HDFS the load worked. */
  readonly directory: string;
  readonly faults: readonly PlayedFault[];
  readonly acknowledged: { readonly operations: number; readonly jobs: number };
  /** The errors of calls that failed under a fault, which is allowed. */
  readonly failures: readonly string[];
  readonly checks: readonly Check[];
}

/** A check that cannot be carried out has failed. */
export function runCheck(name: string, work: () => Promise<Partial<Check>>): Promise<Check> {
  return work().then(
    ({ detail, problems = [] }) => ({ name, detail, problems }),
    (error: unknown) => ({ name, problems: [messageOf(error)] }),
  );
}

const inSeconds = (ms: number): string => (ms / 1000).toFixed(1);

export function formatFault({ atMs, command, holdMs }: PlayedFault): string {
  return `${inSeconds(atMs).padStart(7)} s  ${command}, healed after ${inSeconds(holdMs)} s`;
}

/** What follows the faults, which are printed as they happen. */
export function formatVerdict({
  seed,
  passed,
  directory,
  acknowledged,
  failures,
  checks,
}: ChaosReport): string {
  return [
    `Acknowledged: ${acknowledged.operations} file operations, ${acknowledged.jobs} jobs. Failed under a fault: ${failures.length}.`,
    ...checks.flatMap(({ name, detail, problems }) => [
      `${problems.length === 0 ? 'ok    ' : 'FAILED'}  ${name}${detail ? ` (${detail})` : ''}`,
      ...problems.map((problem) => `          ${problem}`),
    ]),
    passed ? `Seed ${seed} passed.` : `Seed ${seed} failed. Its files are in ${directory}.`,
  ].join('\n');
}

/** XML cannot hold most control characters, even escaped. */
const asXml = (text: string): string =>
  escapeXml(stripVTControlCharacters(text).replace(/[^\P{Cc}\t\n]/gu, ' '));

export function formatJunit({ seed, durationMs, faults, checks }: ChaosReport): string {
  const failed = checks.filter(({ problems }) => problems.length > 0).length;
  const cases = checks.map(({ name, problems }) => {
    const failure =
      problems.length > 0
        ? `<failure message="${asXml(problems[0])}">${asXml(problems.join('\n'))}</failure>`
        : '';
    return `  <testcase classname="tusker.chaos" name="${asXml(name)}">${failure}</testcase>`;
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuite name="tusker chaos run --seed ${seed}" tests="${checks.length}" failures="${failed}" time="${inSeconds(durationMs)}">`,
    ...cases,
    `  <system-out>${asXml(faults.map(formatFault).join('\n'))}</system-out>`,
    '</testsuite>\n',
  ].join('\n');
}
