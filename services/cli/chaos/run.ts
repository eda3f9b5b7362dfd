import { writeFileSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { CommanderError, type Command as Parser } from 'commander';
import type { ChaosSubject } from '../../cluster/chaos/run/load.ts';
import { formatFault, formatJunit, formatVerdict } from '../../cluster/chaos/run/report.ts';
import { RUN_DEFAULTS, runChaos } from '../../cluster/chaos/run/run.ts';
import { wholeNumber } from './whole-number.ts';

interface Options {
  readonly seed: number;
  readonly seconds: number;
  readonly rest: number;
  readonly spare?: string[];
  readonly json?: string;
  readonly junit?: string;
}

export function defineRun(parser: Parser, subject: () => Promise<ChaosSubject>, stdout: Writable): void {
  parser
    .command('run')
    .description('Play random faults under load, and check that nothing is lost')
    .requiredOption('--seed <N>', 'decides the faults', wholeNumber)
    .option('--seconds <N>', 'how long to go on', wholeNumber, RUN_DEFAULTS.seconds)
    .option(
      '--rest <MS>',
      "between a writer's operations; more makes a lighter load",
      wholeNumber,
      RUN_DEFAULTS.restMs,
    )
    .option('--spare <TARGET...>', 'never end these')
    .option('--json <FILE>', 'write the report as JSON')
    .option('--junit <FILE>', 'write it as JUnit XML')
    .action(async ({ json, junit, rest, ...options }: Options) => {
      // A path that cannot be written is found before the run, and no older report is taken for this one's.
      for (const file of [json, junit]) if (file) writeFileSync(file, '');
      const report = await runChaos(await subject(), {
        ...options,
        restMs: rest,
        onFault: (fault) => stdout.write(`${formatFault(fault)}\n`),
      });
      stdout.write(`${formatVerdict(report)}\n`);
      if (json) writeFileSync(json, `${JSON.stringify(report, null, 2)}\n`);
      if (junit) writeFileSync(junit, formatJunit(report));
      if (!report.passed) throw new CommanderError(1, 'tusker.chaos.failed', 'A check failed');
    });
}
