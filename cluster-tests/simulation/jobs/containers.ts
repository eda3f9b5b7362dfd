import { posix } from 'node:path';
import { readWhole } from '../../../services/common/fs/whole-file.ts';
import { decodeStored } from '../../../services/mapreduce/history/job-journal.ts';
import { runAppMaster } from '../../../services/mapreduce/hosts/appmaster/app-master.ts';
import { STAGED_JOB_LINK } from '../../../services/mapreduce/hosts/appmaster/launch-context.ts';
import { serveTasks } from '../../../services/mapreduce/hosts/task-process/serve-tasks.ts';
import { ExitStatus } from '../../../services/yarn/containers/container-spec.ts';
import { PROGRAM } from './word-count.ts';

export const LOCAL_DIRECTORY = '/storage/yarn/local';
const SLOWEST_START_MS = 60;

/** The two programs of `dist/runtime.mjs`. */
const PROGRAMS = {
  async master({ environment, log }, fileSystems, resources) {
    const { fs, path } = await fileSystems.resolve(resources.get(STAGED_JOB_LINK).uri);
    const staged = decodeStored(await readWhole(fs, path), path);
    await runAppMaster({ staged, fileSystems, log, environment });
  },
  task: (_, fileSystems) =>
    serveTasks({ fileSystems, load: async () => PROGRAM.exports, explain: ({ message }) => message }),
};

/** Stands in for `ContainerRuntime`: a container is a simulated process, which dies with its NodeManager. */
export class SimulatedContainers {
  #running = new Map();

  constructor(cluster, nodeManager) {
    Object.assign(this, { cluster, nodeManager, tree: nodeManager.machine.disk.tree });
    this.tree.remove(LOCAL_DIRECTORY);
    void nodeManager.ended.then(() => this.#running.forEach((_, process) => process.kill()));
  }

  applicationDirectory({ id }) {
    return `${LOCAL_DIRECTORY}/${id}`;
  }

  directoriesOf(application, id) {
    return { workDirectory: `${this.applicationDirectory(application)}/${id}`, logDirectory: '/logs' };
  }

  launch({ id, application, environment, files, resources }) {
    const { machine, clock } = this.nodeManager;
    const script = files.get('launch_container.sh');
    const [, role] = / (master|task) 1>/.exec(script);
    const tokens = environment.HADOOP_TOKEN_FILE_LOCATION;
    this.tree.makeDirectories(posix.dirname(tokens));
    this.tree.findOrCreate(tokens).replace(files.get(posix.basename(tokens)));

    let verdict;
    const process = machine.spawn(`${role} ${id.split('_').slice(-3).join('_')}`, async () => {
      await process.sleep(machine.world.random.next() * SLOWEST_START_MS);
      try {
        await PROGRAMS[role](process, this.cluster.fileSystemsOf(process), resources);
        process.kill(0);
      } catch (error) {
        process.log.error('Exiting', error);
        process.kill(1);
      }
    });
    const exported = [...script.matchAll(/^export (\w+)="(.*)"$/gm)].map((match) => match.slice(1));
    Object.assign(process, { role, environment: { ...environment, ...Object.fromEntries(exported) } });
    this.#running.set(process, application.id);
    const exited = process.ended.then(async (exitCode) => {
      this.#running.delete(process);
      await new Promise((resolve) => clock.after(1, resolve));
      return verdict ?? { exitCode, diagnostics: exitCode === 0 ? '' : `Exited with ${exitCode}.` };
    });
    process.stop = (exitCode, diagnostics) => {
      verdict ??= { exitCode, diagnostics };
      clock.after(1, () => process.kill());
      return exited;
    };
    return { exited, stop: process.stop };
  }

  async finishApplication(application) {
    const own = [...this.#running].filter(([, id]) => id === application.id);
    await Promise.all(own.map(([process]) => process.stop(ExitStatus.killedAfterApplicationEnded, '')));
    this.tree.remove(this.applicationDirectory(application));
  }
}
