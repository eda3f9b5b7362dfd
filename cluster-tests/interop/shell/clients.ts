/** Apache's tools and ours behind one face: `run(tool, args, {user, input})` gives `{code, stdout, stderr}`. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { command as fs } from '../../../services/cli/fs-shell/command.ts';
import { runCommand } from '../../../services/cli/fs-shell/test-support/run-command.ts';
import { command as dfsadmin } from '../../../services/cli/hdfs/dfsadmin.ts';
import { command as fsck } from '../../../services/cli/hdfs/fsck.ts';
import { Configuration } from '../../../services/common/config/configuration.ts';
import { formatProperties } from '../../../services/common/config/site-files.ts';
import { loginName } from '../../../services/common/user.ts';
import { compileJava, converseWithJava } from '../support/java.ts';
import { scratchDirectory } from '../support/programs.ts';

export function tuskerTools(settings) {
  const tools = { fs, dfsadmin, fsck };
  const conf = new Configuration(settings);
  return { run: (tool, args, options = {}) => runCommand(tools[tool], conf, args, options) };
}

export async function startStockTools(settings) {
  const site = scratchDirectory();
  for (const name of ['core-site.xml', 'hdfs-site.xml']) {
    writeFileSync(join(site, name), formatProperties(new Configuration(settings).entries()));
  }
  writeFileSync(join(site, 'silent.properties'), 'log4j.rootLogger=OFF\n');
  const driver = converseWithJava('ToolDriver', [], {
    classpath: [site, await compileJava(join(import.meta.dirname, 'ToolDriver.java'))],
    jvmFlags: [`-Dlog4j.configuration=file:${site}/silent.properties`],
  });
  return {
    async run(tool, args, { user = loginName(), input = '' } = {}) {
      const request = [tool, user, input, ...args].map((field) => Buffer.from(field).toString('base64'));
      const reply = await driver.ask(request.join(','));
      const [code, stdout, stderr] = reply.split(',').map((field) => Buffer.from(field, 'base64').toString());
      return { code: Number(code), stdout, stderr };
    },
    stop: driver.stop,
  };
}
