import { systemClock } from './clock.ts';
import { systemNetwork } from './network.ts';
import type { Platform } from './platform.ts';
import { systemRandom } from './random.ts';
import { systemDisk } from './system-disk.ts';

export const systemPlatform: Platform = {
  clock: systemClock,
  random: systemRandom,
  network: systemNetwork,
  disk: systemDisk,
};
