import { every, type Timer } from '../../common/platform/clock.ts';
import type { Chronicle } from './inspection/chronicle.ts';
import { tick } from './namesystem.ts';
import type { Runtime } from './services/runtime.ts';
import { reservedSpace } from './settings.ts';
import type { NameStorage } from './storage/name-storage.ts';

const LONGEST_TICK_MS = 1000;
const SPACE_CHECK_MS = 5000;

/** Starts what the NameNode does without being asked. */
export function startHousekeeping(runtime: Runtime, storage: NameStorage, chronicle: Chronicle): Timer[] {
  const { fs, context } = runtime;
  const { clock, timings, safeMode } = fs;
  const reserve = context.conf.get(reservedSpace);

  const onTick = (): void => {
    tick(fs);
    chronicle.look();
    runtime.news.notify();
    runtime.startWork();
  };
  const forgetOldCalls = (): void => {
    if (!safeMode.isOn && !fs.namespace.retryCache.isEmpty) fs.commit({ op: 'OP_EXPIRE_CALLS' });
  };
  const checkSpace = (): void => {
    Promise.all(storage.folders.map((folder) => storage.disk.space(folder)))
      .then((spaces) => safeMode.setLowSpace(spaces.some(({ available }) => available < reserve)))
      .catch((cause: unknown) => fs.log.warn('Cannot measure the free space of the name directories', cause));
  };
  checkSpace();
  return [
    every(clock, Math.min(timings.heartbeat, LONGEST_TICK_MS), onTick),
    every(clock, timings.retryMemory, forgetOldCalls),
    every(clock, SPACE_CHECK_MS, checkSpace),
  ];
}
