import { sleep, systemClock, type Clock } from '../../common/platform/clock.ts';

/** Repeats a check until it stops throwing. After the limit, its last error stands. */
export async function eventually<T>(
  check: () => T | Promise<T>,
  clock: Clock = systemClock,
  limitMs = 30_000,
): Promise<T> {
  for (const deadline = clock.now() + limitMs; ; await sleep(clock, 15)) {
    try {
      return await check();
    } catch (error) {
      if (clock.now() > deadline) throw error;
    }
  }
}
