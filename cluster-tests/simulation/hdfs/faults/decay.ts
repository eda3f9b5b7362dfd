/** The ways in which a file goes bad at rest. Each gives its new bytes, or nothing for a file that is gone. */
export const DECAY = {
  flip(world, bytes, at = world.between(0, bytes.length - 1)) {
    const flipped = Buffer.from(bytes);
    flipped[at] ^= 1 << world.between(0, 7);
    return flipped;
  },
  zero: (_, bytes) => Buffer.alloc(bytes.length),
  cut: (world, bytes) => bytes.subarray(0, world.between(0, bytes.length - 1)),
  empty: () => Buffer.alloc(0),
  extend: (world, bytes) => Buffer.concat([bytes, world.random.bytes(world.between(1, 600))]),
  remove: () => undefined,
};

/** Gives the function that restores the file, as from a backup. */
export function spoil({ machine }, { path, file }, decay) {
  const { tree } = machine.disk;
  const backup = file.copy();
  const bytes = decay(machine.world, file.bytes);
  machine.world.note('FAULT', `${decay.name} ${machine.host}:${path}`);
  if (bytes) file.replace(bytes);
  else tree.plant(path, undefined);
  return () => tree.plant(path, backup);
}
