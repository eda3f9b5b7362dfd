import { oneOfNext } from '../../world/inject.ts';

const LONGEST_WAIT_MS = 60_000;

/**
 * Acts on the process that logs one of the next `count` lines that match, before it takes another step. Resolves
 * when the act is over, or to false if the jobs end first.
 */
export async function atLine({ world, jobsEnded }, pattern, count, act = () => {}) {
  let outcome;
  const isTime = oneOfNext(
    world,
    count,
    (text, source, process) => process && pattern.test(`${source}: ${text}`),
  );
  const strike = (_text, _source, process) => (outcome = act(process));
  return (await world.when(world.listeners, isTime, strike, LONGEST_WAIT_MS, jobsEnded)) && outcome;
}

/** Anywhere from a job's first container to its end. */
export const atAnyStep = (scene, act) => atLine(scene, /^worker\d\/(master|task|nodemanager)/, 45, act);

/** Stops a whole worker but its DataNode, and wakes it a little after a line that matches, or at the end. */
export async function freezeNode(scene, { machine }, wakeAt, count) {
  const { world } = scene;
  const frozen = [...machine.processes].filter(({ name }) => !name.endsWith('datanode'));
  for (const process of frozen) process.pause();
  await atLine(scene, wakeAt, count);
  // The NodeManager is the last to wake, since it will be told to kill the others.
  for (const process of frozen) if (process.role) process.resume();
  await world.sleep(world.pick([0, 10, 300, 2000]));
  for (const process of frozen) process.resume();
}
