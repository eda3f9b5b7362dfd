import type { Configuration } from '../../common/config/configuration.ts';
import { illegalArgument } from '../../common/errors.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { childPath } from '../../common/fs/path.ts';
import type { Job } from '../api/job.ts';
import { cacheArchives, cacheFiles, jobId, jobName } from '../api/settings.ts';
import { policyOf } from '../coordinator/settings.ts';
import { BUNDLE_NAME, type JobDescription, type JobFile } from '../hosts/job-description.ts';
import { maxTasks, queueName, stagingRoot, taskMemoryMb } from '../hosts/settings.ts';
import { removeStaging, stagingArea, stagingRootOf } from '../hosts/staging.ts';
import { abortJob, setupJob } from '../task/committer.ts';
import { planJob } from '../task/plan-job.ts';
import type { Framework } from './framework.ts';
import { describeFile, findCacheFiles, findFiles, upload } from './job-files.ts';
import type { Program } from './program.ts';

export interface Submitter {
  readonly program: Program;
  readonly fileSystems: FileSystems;
  /** Asked for only once the job is known to be sound. */
  readonly framework: () => Promise<Framework>;
}

function exportNameOf(job: Job, { exports, name }: Program): string {
  const exportName = Object.keys(exports).find((each) => exports[each] === job);
  if (exportName !== undefined) return exportName;
  throw illegalArgument(
    `${name} runs a job that it does not export. Tasks find a job by its name, so write ` +
      '"export const myJob = defineJob(...)", and pass its parameters in the configuration',
  );
}

function cacheList(files: readonly JobFile[], type: JobFile['type']): string {
  return files
    .filter((file) => file.type === type && file.linkName !== BUNDLE_NAME)
    .map(({ uri, linkName }) => `${uri}#${linkName}`)
    .join(',');
}

/** Checks the job, computes its splits, ships its files, claims its output, and hands it to the framework. */
export async function submitJob(
  job: Job,
  given: Configuration,
  submitter: Submitter,
): Promise<JobDescription> {
  const { program, fileSystems } = submitter;
  const { user, platform } = fileSystems.context;
  const exportName = exportNameOf(job, program);
  const { conf, splits, reduces } = await planJob(job, { conf: given, fileSystems });
  if (splits.length + reduces > conf.get(maxTasks)) {
    throw illegalArgument(
      `The job has ${splits.length} maps and ${reduces} reduces, past the ${conf.get(maxTasks)} tasks of ${maxTasks.key}`,
    );
  }
  // A bad value is better found here than by a master.
  policyOf(conf);
  taskMemoryMb(conf);
  const found = await findCacheFiles(conf, fileSystems);
  if ('bundlePath' in program.code) {
    found.push(...(await findFiles(program.code.bundlePath, 'FILE', fileSystems, true)));
  }

  const framework = await submitter.framework();
  const id = await framework.newJobId();
  conf.set(jobId, id);
  const toUpload = framework.readsClientFiles ? [] : found.filter(({ fs }) => fs.uri === 'file://');
  const stagingDirectory =
    toUpload.length > 0 ? childPath(await stagingArea(fileSystems, user), id) : undefined;
  const shipping = found.map(async (file, index) =>
    describeFile(
      toUpload.includes(file) ? await upload(file, `${stagingDirectory}/files/${index}`, fileSystems) : file,
    ),
  );
  try {
    const files = await Promise.all(shipping);
    const name = conf.get(jobName) ?? (exportName === 'default' ? program.name : exportName);
    conf.set(jobName, name).set('mapreduce.job.user.name', user);
    conf.set(cacheFiles, cacheList(files, 'FILE')).set(cacheArchives, cacheList(files, 'ARCHIVE'));
    // The master must look where this client does, whatever its own home directory.
    conf.set(stagingRoot, await stagingRootOf(fileSystems));
    const description: JobDescription = {
      ...{ id, name, user, splits, reduces, files, stagingDirectory },
      queue: conf.get(queueName),
      submittedAt: platform.clock.wallTime(),
      code: { exportName, builtIn: 'builtIn' in program.code ? program.code.builtIn : undefined },
      conf: conf.entries(),
      shuffleKey: platform.random.bytes(20).toString('hex'),
    };
    // Here, since a master that woke after its job had ended would make the directories again.
    await setupJob({ conf, fileSystems });
    await framework.submit(description);
    return description;
  } catch (error) {
    await Promise.allSettled(shipping);
    await Promise.allSettled([removeStaging(stagingDirectory, fileSystems), abortJob({ conf, fileSystems })]);
    throw error;
  }
}
