import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { codecForPath } from '../../../../services/common/codecs/index.ts';
import { tusker } from '../../../support/cluster.ts';
import { compileJava, converseWithJava } from '../../support/java.ts';
import { scratchDirectory } from '../../support/programs.ts';

/** Gives a function that runs one of HadoopPeer's commands, in a JVM that lives as long as the test file. */
export function useHadoop() {
  let jvm;
  beforeAll(async () => {
    const classes = await compileJava(join(import.meta.dirname, 'HadoopPeer.java'));
    jvm = converseWithJava('HadoopPeer', [scratchDirectory()], { classpath: [classes] });
  });
  afterAll(() => jvm?.stop());
  return async (...words) => {
    const answer = await jvm.ask(words.map(encodeURIComponent).join(' '));
    const text = decodeURIComponent(answer.replaceAll('+', ' '));
    if (text.startsWith('FAILED')) throw new Error(text);
    return text;
  };
}

/** Runs a job command of ours in local mode, and gives all that it printed. */
export async function runLocally(command, args) {
  const { code, stdout, stderr } = await tusker([...command, '-fs', 'file:///', '-jt', 'local', ...args]);
  if (code !== 0) throw new Error(`${command.join(' ')} exited with ${code}:\n${stderr}`);
  return stdout + stderr;
}

/** The content of each file by name, one character for each byte. Hadoop's local checksum files are left out. */
export async function filesIn(directory) {
  const files = {};
  for (const name of readdirSync(directory).filter((each) => !each.startsWith('.'))) {
    const bytes = readFileSync(join(directory, name));
    const compression = await codecForPath(name)?.load();
    files[name] = (compression?.decompress(bytes) ?? bytes).toString('latin1');
  }
  return files;
}
