import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Option } from 'commander';
import { quote } from 'shlex';
import { childPath } from '../../common/fs/path.ts';
import { commanderCommand } from '../cluster/options.ts';
import type { CommandContext } from '../command.ts';
import { openFileSystems } from '../file-systems.ts';
import { requireHdfs } from '../fs-shell/backing.ts';
import { findLab, loadLab, shippedLabs } from './catalogue.ts';
import { inLanguage, LANGUAGES, type Language } from './lab.ts';
import { HANDOUTS, LabSession, type CheckResult } from './session.ts';

interface Options {
  readonly lang: Language;
  readonly json?: boolean;
}

export const command = commanderCommand('tusker lab', (parser, context) => {
  const say = (text: string): void => void context.stdout.write(`${text}\n`);
  const { LC_ALL, LANG = '' } = process.env;
  const subcommand = (usage: string, description: string): typeof parser =>
    parser
      .command(usage)
      .description(description)
      .addOption(
        new Option('--lang <CODE>', 'the language')
          .choices(LANGUAGES)
          .env('TUSKER_LANG')
          .default((LC_ALL || LANG).startsWith('zh') ? 'zh' : 'en'),
      );

  subcommand('list', 'List the labs, in order').action(async ({ lang }: Options) => {
    const labs = shippedLabs();
    const width = Math.max(...labs.map(({ name }) => name.length));
    for (const folder of labs)
      say(`${folder.name.padEnd(width)}  ${inLanguage((await loadLab(folder)).title, lang)}`);
  });

  subcommand('start <NAME>', "Put a lab's data in HDFS, and its handout and files in ./NAME").action(
    async (name: string, { lang }: Options) =>
      say(invitation(await withSession(name, lang, context, (session) => session.start()), name, lang)),
  );

  subcommand('check <NAME>', 'Check the cluster and your results; fail unless all is done')
    .option('--json', 'print JSON, for a grader')
    .action(async (name: string, { lang, json }: Options) => {
      const checks = await withSession(name, lang, context, (session) => session.check());
      const score = checks.filter(({ passed }) => passed).length;
      const total = checks.length;
      const report = { lab: findLab(name).name, passed: score === total, score, total, checks };
      if (json) say(JSON.stringify(report, null, 2));
      else for (const check of checks) say(formatCheck(check));
      const summary = { en: `${score} of ${total} checks pass.`, zh: `${total} 项检查通过了 ${score} 项。` };
      if (!report.passed) throw new Error(summary[lang]);
      if (!json) say(summary[lang]);
    });

  subcommand('reset <NAME>', 'Restore the cluster and set the lab up afresh; your local files stay').action(
    async (name: string, { lang }: Options) =>
      say(invitation(await withSession(name, lang, context, (session) => session.reset()), name, lang)),
  );
});

async function withSession<T>(
  name: string,
  language: Language,
  { configuration, platform }: CommandContext,
  work: (session: LabSession) => Promise<T>,
): Promise<T> {
  const folder = findLab(name);
  const lab = await loadLab(folder);
  const fileSystems = openFileSystems(await configuration(), platform);
  try {
    const { fs, path } = await requireHdfs(await fileSystems.resolve('labs'));
    const directory = childPath(path, folder.name);
    return await work(new LabSession(folder, lab, { fileSystems, fs, directory, language }));
  } finally {
    await fileSystems.close();
  }
}

function invitation(directory: string, name: string, language: Language): string {
  const handout = existsSync(join(directory, HANDOUTS[language])) ? HANDOUTS[language] : HANDOUTS.en;
  const heading = { en: 'The lab is ready. Next:', zh: '实验已就绪。接下来：' }[language];
  const { path, name: shortName } = findLab(name);
  const isShipped = shippedLabs().some((each) => each.path === path);
  const steps = [
    `cd ${quote(directory)}`,
    `less ${handout}`,
    `tusker lab check ${isShipped ? shortName : quote(path)}`,
  ];
  return [heading, ...steps].join('\n  ');
}

function formatCheck({ passed, title, problem, hint }: CheckResult): string {
  return [`${passed ? 'PASS' : 'FAIL'}  ${title}`, problem, hint].filter(Boolean).join('\n      ');
}
