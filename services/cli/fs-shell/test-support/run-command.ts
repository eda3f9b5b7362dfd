import { Readable, Writable } from 'node:stream';
import { systemPlatform } from '../../../common/platform/system-platform.ts';

function collector() {
  const chunks = [];
  const stream = new Writable({
    write(chunk, _encoding, done) {
      chunks.push(Buffer.from(chunk));
      done();
    },
  });
  return { stream, text: () => Buffer.concat(chunks).toString() };
}

/** Runs a command in this process. `overrides` replaces parts of its context, such as `stdout`. */
export async function runCommand(command, conf, args, { input = '', user = undefined, ...overrides } = {}) {
  const [stdout, stderr] = [collector(), collector()];
  const previousUser = process.env.HADOOP_USER_NAME ?? '';
  process.env.HADOOP_USER_NAME = user ?? previousUser;
  try {
    const code = await command(args, {
      configuration: async () => conf,
      platform: systemPlatform,
      stdin: Readable.from([Buffer.from(input)]),
      stdout: stdout.stream,
      stderr: stderr.stream,
      ...overrides,
    });
    return { code, stdout: stdout.text(), stderr: stderr.text() };
  } finally {
    process.env.HADOOP_USER_NAME = previousUser;
  }
}
