import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { QUICK_JVM, QUIET_JVM } from '../../../services/cli/java/job-defaults.ts';
import { hadoopClasspath } from './peers.ts';
import { converse, run, scratchDirectory } from './programs.ts';

const RESOURCES = join(import.meta.dirname, 'java');

/** Compiles against Apache Hadoop, and gives the folder of classes. */
export async function compileJava(...sources) {
  const classes = scratchDirectory();
  const flags = [...QUICK_JVM.map((flag) => `-J${flag}`), '-proc:none', '-encoding', 'UTF-8'];
  await run('javac', [...flags, '-cp', hadoopClasspath(), '-d', classes, ...sources]);
  return classes;
}

function javaLine(mainClass, args, { classpath = [], jvmFlags = [] }) {
  return [
    ...QUICK_JVM,
    ...QUIET_JVM,
    '--add-opens=java.base/java.lang=ALL-UNNAMED',
    `-Dlog4j.configuration=file:${join(RESOURCES, 'log4j.properties')}`,
    ...jvmFlags,
    '-cp',
    [...classpath, RESOURCES, hadoopClasspath()].join(delimiter),
    mainClass,
    ...args,
  ];
}

const withUtf8 = (options) => ({ ...options, env: { LC_ALL: 'C.UTF-8', ...options.env } });

/** Options: `classpath` (put a folder of site files here), `jvmFlags`, and those of `run`. */
export const runJava = (mainClass, args, options = {}) =>
  run('java', javaLine(mainClass, args, options), withUtf8(options));

export const converseWithJava = (mainClass, args, options = {}) =>
  converse('java', javaLine(mainClass, args, options), withUtf8(options));

/** Apache's own `hadoop fs`. */
export const stockShell = (hdfsUri, args, options = {}) =>
  runJava('org.apache.hadoop.fs.FsShell', ['-fs', hdfsUri, ...args], options);

export const javaHome = () => join(realpathSync(execFileSync('which', ['java']).toString().trim()), '../..');
