import { existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { formatProperties, parseProperties } from '../../common/config/site-files.ts';
import { ioError, systemCodeOf } from '../../common/errors.ts';
import { packageFile } from '../../common/package-files.ts';
import { HADOOP_VERSION } from '../../common/version.ts';
import { zipEntries } from '../../yarn/zip.ts';
import { runInForeground } from './foreground.ts';
import { DEFAULTS, JARS } from './installation.ts';
import { JOB_DEFAULTS, LOG4J_PROPERTIES } from './job-defaults.ts';

/** The directory appears whole or not at all. Jars that are there already are kept. */
export async function installHadoop(directory: string): Promise<void> {
  if (existsSync(directory)) return writeDefaults(directory);
  await mkdir(dirname(directory), { recursive: true });
  const draft = await mkdtemp(`${directory}.draft-`);
  try {
    const hadoop = join(draft, 'hadoop');
    // Maven writes beside its pom, and the package may be read-only.
    await copyFile(packageFile('images/java/pom.xml'), join(draft, 'pom.xml'));
    await fetchJars(join(draft, 'pom.xml'), join(hadoop, JARS));
    await writeDefaults(hadoop);
    await rename(hadoop, directory);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function fetchJars(pom: string, into: string): Promise<void> {
  const goal = ['dependency:copy-dependencies', `-DoutputDirectory=${into}`];
  const code = await runInForeground('mvn', ['--batch-mode', '--quiet', '--file', pom, ...goal]).catch(
    (error: unknown) => {
      throw systemCodeOf(error) === 'ENOENT'
        ? ioError('"tusker java setup" needs Maven, and mvn is not on PATH')
        : error;
    },
  );
  if (code !== 0) throw ioError(`Maven could not get the jars of Apache Hadoop ${HADOOP_VERSION}`);
}

/** Copies of Hadoop's own default files, amended, which come before the jars on the class path. Site files still win. */
async function writeDefaults(directory: string): Promise<void> {
  await mkdir(join(directory, DEFAULTS), { recursive: true });
  await writeFile(join(directory, DEFAULTS, 'log4j.properties'), LOG4J_PROPERTIES);
  for (const jar of (await readdir(join(directory, JARS))).filter((name) => name.startsWith('hadoop-'))) {
    for await (const entry of zipEntries(join(directory, JARS, jar))) {
      if (!Object.hasOwn(JOB_DEFAULTS, entry.name)) continue;
      const stock = parseProperties(await text(await entry.open()), entry.name).map(
        ({ name, value }) => [name, value] as const,
      );
      const own = Object.entries(JOB_DEFAULTS[entry.name]).map(
        ([name, value]) => [name, String(value)] as const,
      );
      await writeFile(join(directory, DEFAULTS, entry.name), formatProperties(new Map([...stock, ...own])));
    }
  }
}
