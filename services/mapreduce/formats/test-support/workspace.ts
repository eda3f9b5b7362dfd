import { mkdirSync, mkdtempSync, readFileSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { openFileSystems } from '../../../cli/file-systems.ts';
import { Configuration } from '../../../common/config/configuration.ts';
import { systemPlatform } from '../../../common/platform/system-platform.ts';
import { inputPaths, outputDirectory } from '../../api/settings.ts';
import { runInProcess } from '../../task/in-process.ts';

/** A local directory with some files, in which jobs run in this process. Paths are relative to it. */
export function workspace(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'workspace-')));
  const at = (path) => join(root, path);
  const base = new Configuration({ 'fs.defaultFS': 'file:///', 'mapreduce.task.io.sort.mb': 2 });
  const fileSystems = openFileSystems(base, systemPlatform);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  }
  const contextFor = (values) => ({ conf: base.with(values), fileSystems });

  return {
    at,
    contextFor,
    /** Gives the counters. */
    run(job, input, output, conf = {}) {
      const paths = {
        ...(input && { [inputPaths.key]: at(input) }),
        ...(output && { [outputDirectory.key]: at(output) }),
      };
      return runInProcess(job, contextFor({ ...paths, ...conf }), root);
    },
    /** The content of each part file, by name. */
    parts(directory = 'out', encoding = 'utf8') {
      const names = readdirSync(at(directory)).filter((name) => name.startsWith('part-'));
      return Object.fromEntries(
        names.map((name) => [name, readFileSync(at(join(directory, name)), encoding)]),
      );
    },
  };
}
