import { delimiter, resolve } from 'node:path';
import { hadoopClasspath } from '../../interop/support/peers.ts';
import { run } from '../../interop/support/programs.ts';
import type { Output } from './cluster.ts';

const RESOURCES = resolve('cluster-tests/interop/support/java');

/** On two cores the parallel collector beats the default one. */
export const JVM_FLAGS = ['-XX:+UseParallelGC', '--add-opens=java.base/java.lang=ALL-UNNAMED'];

export const QUIET_LOGGING = `-Dlog4j.configuration=file:${RESOURCES}/log4j.properties`;

export interface JavaOptions {
  /** Folders of classes or of site files. */
  readonly classpath?: readonly string[];
  readonly jvmFlags?: readonly string[];
}

export function javaArguments(mainClass: string, args: string[], options: JavaOptions = {}): string[] {
  const { classpath = [], jvmFlags = [] } = options;
  const path = [...classpath, RESOURCES, hadoopClasspath()].join(delimiter);
  return [...JVM_FLAGS, QUIET_LOGGING, ...jvmFlags, '-cp', path, mainClass, ...args];
}

/** Runs a class with Apache Hadoop's jars. */
export function java(mainClass: string, args: string[], options?: JavaOptions): Promise<Output> {
  return run('java', javaArguments(mainClass, args, options));
}
