import { readFileSync } from 'node:fs';
import { packageFile } from '../common/package-files.ts';
import { HADOOP_VERSION } from '../common/version.ts';
import type { Command } from './command.ts';

/** Tools such as mrjob take the first number of the first line for Hadoop's version. */
export const command: Command = (_args, { stdout }) => {
  const { version } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string };
  stdout.write(`Hadoop ${HADOOP_VERSION}\nTusker ${version}, on Node ${process.versions.node}\n`);
  return Promise.resolve(0);
};
