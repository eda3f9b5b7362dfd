import { copyFileSync, existsSync, mkdtempSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Counters, TASK_COUNTERS } from '../../api/counters.ts';
import { inputPaths, outputDirectory } from '../../api/settings.ts';
import { workspace } from '../../formats/test-support/workspace.ts';
import { runInProcess } from '../../task/in-process.ts';
import { examples } from '../index.ts';

const lastIsOutput = (job) => (driver) =>
  driver.run(job, { input: driver.args.slice(0, -1), output: driver.args.at(-1) });

/** Runs an example's command line in this process. `out`, and the names of `files`, become paths. */
export async function runExample(line, files = {}, settings = {}) {
  const [name, ...words] = line.split(' ');
  const space = workspace(files);
  const { conf, fileSystems } = space.contextFor(settings);
  const printed = [];
  const jobs = [];

  async function run(job, { input = [], output = '', files: cached = [], conf: own = {} }) {
    const work = mkdtempSync(space.at('work-'));
    for (const location of cached) {
      const [uri, link] = location.split('#');
      copyFileSync(fileURLToPath(uri), `${work}/${link}`);
    }
    const jobConf = conf.with(own).set(inputPaths, [input].flat().join()).set(outputDirectory, output);
    const counters = await runInProcess(job, { conf: jobConf, fileSystems }, work);
    jobs.push(counters[TASK_COUNTERS]);
    return { counter: (group, counter) => new Counters().add(counters).get(group, counter).value };
  }

  const program = await examples[name].load();
  const args = words.map((word) => (word === 'out' || existsSync(space.at(word)) ? space.at(word) : word));
  await (program.main ?? lastIsOutput(program.default))({
    args,
    conf,
    fileSystems,
    run,
    print: (text) => printed.push(text),
  });

  const parts = existsSync(space.at('out')) ? space.parts() : {};
  const lines = Object.values(parts).join('').split('\n').slice(0, -1);
  return { space, parts, lines, rows: lines.map((each) => each.split('\t')), printed, jobs };
}
