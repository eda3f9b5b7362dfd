/** Up to eight round numbers from 0 to `most`, for an axis. */
export function ticksUpTo(most: number, leastStep = 0): number[] {
  const rough = Math.max(leastStep, most / 7);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => index * step);
}
