import { writeWhole } from '../../../services/common/fs/whole-file.ts';
import { YarnClient } from '../../../services/yarn/client/index.ts';
import { jobOf } from '../../../services/yarn/protocol/index.ts';
import { Observer } from '../hdfs/checkers/observer.ts';
import { inject } from '../world/inject.ts';
import { capacityProblems } from './checkers/capacity.ts';
import { JobLedger } from './checkers/job-ledger.ts';
import { command, INPUT, runJob } from './client.ts';
import { SimulatedYarn } from './cluster.ts';
import { CLUSTER_FAULTS } from './faults/cluster.ts';
import { MASTER_FAULTS } from './faults/masters.ts';
import { TASK_FAULTS } from './faults/tasks.ts';
import { randomLines } from './word-count.ts';

export const JOB_FAULTS = [...TASK_FAULTS, ...MASTER_FAULTS, ...CLUSTER_FAULTS];

const JOB_LIMIT_MS = 10 * 60_000;

class Scene {
  strikeWithinMs = 0;

  constructor(world) {
    this.world = world;
    this.yarn = new SimulatedYarn(world);
    this.observer = new Observer(this.yarn.hdfs);
    this.admin = new YarnClient(this.yarn.hdfs.clientContext(this.observer.process));
    this.lines = randomLines(world);
    this.jobs = ['/out1', '/out2']
      .slice(0, world.pick([1, 1, 1, 2]))
      .map((path) => new JobLedger(this, path));
  }

  async awaitRest() {
    await this.observer.converge(async () => {
      await this.yarn.start();
      return capacityProblems(this.yarn, this.admin);
    });
  }

  /** A new client asks how each application ended, which must be what every other was told. */
  async askAgain() {
    for (const { id, name, finalStatus } of (await this.admin.rpc.getApplications({})).reports) {
      const job = this.jobs.find(({ output }) => output === name);
      job.id ??= jobOf(id);
      if (job.id !== jobOf(id)) this.world.fail(`Final state: ${name} was accepted twice`);
      let record;
      await command(this, 'observer', async (framework) => (record = await framework.record(job.id)));
      if (record) job.heard(record);
      if (finalStatus === 'SUCCEEDED') job.heard({ id, state: finalStatus });
    }
    const lost = this.jobs.find(({ id, ending }) => id && !ending);
    if (lost) this.world.fail(`Final state: ${lost.id} was accepted, and has none`);
  }

  async check() {
    await this.awaitRest();
    await this.askAgain();
    for (const job of this.jobs) await job.settle();
    const isTemporary = (path) => this.jobs.some(({ id }) => id && path.endsWith(id));
    const left = (await this.observer.walk()).find(({ path }) => isTemporary(path));
    if (left) this.world.fail(`Leftovers: ${left.path} outlives its job`);
  }
}

/** Jobs run while faults strike; then each must have ended truthfully, and have left nothing behind. */
export async function simulateJobs(world, [fault]) {
  const scene = new Scene(world);
  await scene.yarn.start();
  await writeWhole(scene.observer.fs, INPUT, scene.lines.join('\n'));
  const others = Array.from({ length: world.pick([0, 0, 1, 2]) }, () => world.pick(JOB_FAULTS));
  const faults = [fault, ...others];
  scene.jobsEnded = Promise.all(scene.jobs.map((job) => runJob(scene, job)));
  const review = await inject(scene, faults);
  await world.within(JOB_LIMIT_MS, 'A job', scene.jobsEnded);
  await scene.check();
  review();
  const failed = scene.jobs.find(({ ending }) => ending?.state !== 'SUCCEEDED');
  if (failed && faults.length === 1 && !faults[0].mayEndJob) {
    world.fail(`Availability: "${faults[0].name}" should fail no job, but: ${failed.ending?.diagnostics}`);
  }
}
