import type { Clock } from '../../common/platform/clock.ts';

/**
 * A clock that leaves out the time for which this process stood still, so that a NameNode woken from a pause does
 * not take every node for dead and every lease for expired. It must be read more often than `longestGapMs`.
 */
export function wakingClock(clock: Clock, longestGapMs: number): Clock {
  let lastReading = clock.now();
  let awakeMs = 0;
  return {
    now() {
      const reading = clock.now();
      awakeMs += Math.min(reading - lastReading, longestGapMs);
      lastReading = reading;
      return awakeMs;
    },
    wallTime: () => clock.wallTime(),
    after: (delayMs, action, options) => clock.after(delayMs, action, options),
    breathe: () => clock.breathe(),
  };
}
