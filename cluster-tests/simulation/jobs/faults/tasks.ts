import { ExitStatus } from '../../../../services/yarn/containers/container-spec.ts';
import { DECAY, spoil } from '../../hdfs/faults/decay.ts';
import { lasting } from '../../world/inject.ts';
import { SHUFFLE_PORT } from '../cluster.ts';
import { atLine, freezeNode } from './moments.ts';

const TASK_STEP = /\/task /;
const USER_CODE = /Running attempt/;
const REDUCE_BLAMED = /_r_\w+ FAILED/;

const throwFromUserCode = () => Promise.reject(new Error('A slip in user code'));

export const TASK_FAULTS = [
  {
    name: 'kill a task',
    evidence: /FAILED: Exited with 137/,
    strike: (scene) => atLine(scene, TASK_STEP, 10, (process) => process.kill()),
  },
  {
    name: 'run a task out of memory',
    evidence: /FAILED: The task ran out of memory/,
    strike: (scene) => atLine(scene, USER_CODE, 2, (process) => process.stop(ExitStatus.exceededMemory, '')),
  },
  {
    name: 'hang a task, so that a rival is started',
    evidence: /finished first|Timed out/,
    strike: (scene) =>
      atLine(scene, USER_CODE, 3, (process) => void (process.mishap = () => new Promise(() => {}))),
  },
  {
    name: 'fail every attempt of a task',
    mayEndJob: true,
    evidence: /^job_\w+ FAILED/,
    async strike({ world, jobsEnded }) {
      const doom = (text, _, process) => {
        if (/^Running attempt_\d+_0001_m_000001/.test(text)) process.mishap = throwFromUserCode;
      };
      world.listeners.add(doom);
      await lasting(jobsEnded, () => world.listeners.delete(doom));
    },
  },
  {
    name: "fill a task's disk",
    evidence: /FAILED: ENOSPC/,
    strike: (scene) =>
      atLine(scene, USER_CODE, 2, ({ machine }) => lasting(scene.world.sleep(1000), machine.disk.fill())),
  },
  {
    name: 'freeze an attempt before it may commit',
    evidence: /is LOST/,
    strike: (scene) =>
      atLine(scene, USER_CODE, 3, (process) => freezeNode(scene, process, /Did rename \S+ \/out\S*$/, 4)),
  },
  {
    name: 'freeze an attempt as it writes or commits',
    evidence: /is LOST/,
    strike: (scene) =>
      atLine(scene, /\/task .*Will/, 3, (process) => freezeNode(scene, process, /Did \w+ \/_temporary/, 6)),
  },
  {
    name: 'lose or corrupt map output',
    evidence: /Too many fetch failures/,
    forbids: REDUCE_BLAMED,
    async strike(scene) {
      const { world, yarn } = scene;
      const isServed = (operation, path) => operation === 'read' && path.endsWith('file.out.index');
      const damage = (daemon, path) => {
        const files = daemon.machine.disk.tree.files(path.replace(/\/[^/]+$/, ''));
        if (files.length > 0)
          spoil(daemon, world.pick(files), world.pick([DECAY.flip, DECAY.cut, DECAY.remove]));
      };
      const strikes = yarn.nodeManagers.map((daemon) =>
        world.when(daemon.machine.disk.watchers, isServed, (_, path) => damage(daemon, path)),
      );
      return (await Promise.all(strikes)).includes(true);
    },
  },
  {
    name: 'keep reducers from a healthy NodeManager',
    evidence: /Too many fetch failures/,
    forbids: /is LOST|_r_\w+ FAILED/,
    strike: (scene) =>
      atLine(scene, USER_CODE, 2, ({ machine }) => {
        const isCut = ({ host, port }) => host === machine.host && port === SHUFFLE_PORT;
        const heal = scene.world.network.obstruct((from) => (isCut(from) ? Infinity : 0));
        return lasting(Promise.race([scene.jobsEnded, scene.world.sleep(20_000)]), heal);
      }),
  },
];
