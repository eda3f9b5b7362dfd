import { createHash } from 'node:crypto';
import { fileAlreadyExists } from '../../common/errors.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { childPath } from '../../common/fs/path.ts';
import { writeWhole } from '../../common/fs/whole-file.ts';
import { packageFile } from '../../common/package-files.ts';
import type { YarnClient } from '../../yarn/client/index.ts';
import { applicationOf } from '../../yarn/protocol/index.ts';
import { JobJournal } from '../history/job-journal.ts';
import { nodeLaunchContext, RUNTIME_LINK, STAGED_JOB_LINK } from '../hosts/appmaster/launch-context.ts';
import { configurationOf, type JobDescription, type JobFile } from '../hosts/job-description.ts';
import { masterMemoryMb, maxMasterAttempts } from '../hosts/settings.ts';
import { stagingArea } from '../hosts/staging.ts';
import { RUNTIME_FILE } from '../hosts/task-command.ts';
import { describeFile, findFiles } from './job-files.ts';
import { APPLICATION_TAG, APPLICATION_TYPE } from './yarn-records.ts';

async function describe(uri: string, linkName: string, fileSystems: FileSystems): Promise<JobFile> {
  const [file] = await findFiles(`${uri}#${linkName}`, 'FILE', fileSystems, false);
  return describeFile(file);
}

/** Uploads this release's runtime, unless an earlier job of the user's has. */
async function shipRuntime(fileSystems: FileSystems, user: string, draftPath: string): Promise<JobFile> {
  const contents = await fileSystems.context.platform.disk.readFile(packageFile(RUNTIME_FILE));
  const hash = createHash('sha256').update(contents).digest('hex').slice(0, 16);
  const uri = childPath(await stagingArea(fileSystems, user), `runtime-${hash}.mjs`);
  const { fs, path } = await fileSystems.resolve(uri);
  if (!(await fs.status(path))) {
    await writeWhole(fs, draftPath, contents);
    await fs.rename(draftPath, path).catch((error: unknown) => {
      if (!fileAlreadyExists.is(error)) throw error;
    });
  }
  return describe(uri, RUNTIME_LINK, fileSystems);
}

/** The workers need nothing of Tusker's: the master and the tasks run a file that travels with the job. */
export async function submitToYarn(
  job: JobDescription,
  yarn: YarnClient,
  fileSystems: FileSystems,
): Promise<void> {
  const conf = configurationOf(job);
  const journal = await JobJournal.open(fileSystems, job.user, job.id);
  try {
    const runtime = await shipRuntime(fileSystems, job.user, childPath(journal.directory, 'runtime'));
    const staged = await describe(await journal.stage({ job, runtime }), STAGED_JOB_LINK, fileSystems);
    await yarn.rpc.submitApplication({
      submission: {
        id: applicationOf(job.id),
        name: job.name,
        queue: job.queue,
        type: APPLICATION_TYPE,
        tags: [APPLICATION_TAG],
        maxAttempts: conf.get(maxMasterAttempts),
        resource: { memoryMb: masterMemoryMb(conf, job.splits.length + job.reduces), vcores: 1 },
        master: nodeLaunchContext(conf, [RUNTIME_LINK, 'master'], [runtime, staged]),
      },
    });
  } catch (error) {
    await Promise.allSettled([journal.removeStaging()]);
    throw error;
  }
}
