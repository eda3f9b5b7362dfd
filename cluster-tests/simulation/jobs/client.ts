import { posix } from 'node:path';
import { packageFile } from '../../../services/common/package-files.ts';
import { submitJob } from '../../../services/mapreduce/client/submit-job.ts';
import { YarnFramework } from '../../../services/mapreduce/client/yarn-framework.ts';
import { hasEnded } from '../../../services/mapreduce/history/job-record.ts';
import { RUNTIME_FILE } from '../../../services/mapreduce/hosts/task-command.ts';
import { PROGRAM } from './word-count.ts';

export const CLIENT = 'client';
export const INPUT = '/input';

/** Runs `act` as a user's command on a host, and resolves when the command has exited. */
export function command({ world, yarn }, host, act) {
  return world.machine(host).execute('command', (process) => {
    const fileSystems = yarn.fileSystemsOf(process);
    return act(new YarnFramework(fileSystems), fileSystems).catch((error) =>
      process.log.warn('Failed', error),
    );
  }).ended;
}

/** Submits a job and follows it to its end, as `tusker run` does. */
export function runJob(scene, job) {
  const { tree } = scene.world.machine(CLIENT).disk;
  const runtime = packageFile(RUNTIME_FILE);
  tree.makeDirectories(posix.dirname(runtime));
  tree.findOrCreate(runtime).replace('runtime');
  return command(scene, CLIENT, async (framework, fileSystems) => {
    const conf = fileSystems.context.conf.with({
      'mapreduce.job.name': job.output,
      'mapreduce.job.reduces': job.reduces,
      'mapreduce.input.fileinputformat.inputdir': INPUT,
      'mapreduce.input.fileinputformat.split.maxsize': job.splitBytes,
      'mapreduce.output.fileoutputformat.outputdir': job.output,
    });
    const submitter = { program: PROGRAM, fileSystems, framework: async () => framework };
    ({ id: job.id } = await submitJob(PROGRAM.exports.wordCount, conf, submitter));
    let update;
    do update = await framework.watch(job.id);
    while (!hasEnded(update));
    for (const { id, diagnostics } of update.failures)
      scene.world.note(CLIENT, `${id} FAILED: ${diagnostics}`);
    job.heard(update);
  });
}
