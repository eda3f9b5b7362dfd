/**
 * Plays faults side by side, each to its undoing. A fault is `{name, strike}`, where `strike` resolves to false
 * if it found nothing to hit. It counts as reached only if the log then shows its `evidence`. While it is the
 * only fault, the log must not show what it `forbids`.
 */
export async function inject(scene, faults) {
  const { world } = scene;
  const firstLine = world.trace.length;
  const outcomes = await Promise.all(
    faults.map(async (fault) => {
      await world.sleep(world.random.next() * scene.strikeWithinMs);
      world.note('FAULT', fault.name);
      const outcome = await fault.strike(scene);
      world.note('FAULT', `over: ${fault.name}`);
      scene.onFaultOver?.();
      return outcome;
    }),
  );
  /** For when the cluster has healed. */
  return function review() {
    const lines = world.trace.slice(firstLine).filter(({ source }) => source !== 'FAULT');
    const logged = (pattern) => lines.find(({ text }) => pattern.test(text));
    for (const [index, { name, evidence, forbids }] of faults.entries()) {
      if (outcomes[index] !== false && (!evidence || logged(evidence))) world.reached.add(name);
      const forbidden = faults.length === 1 && forbids && logged(forbids);
      if (forbidden) world.fail(`After "${name}": ${forbidden.text}`);
    }
  };
}

/** Mostly brief; sometimes long enough for every timer to run out. */
export function outage(world, longestMs) {
  return world.sleep(20 + world.random.next() ** 4 * longestMs);
}

/** Holds for the nth of the events that match, with n drawn at random. */
export function oneOfNext(world, count, matches = () => true) {
  let left = world.between(1, count);
  return (...event) => matches(...event) && --left === 0;
}

/** Cuts every link, one way, for which `isCut(fromHost, toHost)` holds. */
export function cut(world, isCut) {
  return world.network.obstruct((from, to) => (isCut(from.host, to.host) ? Infinity : 0));
}

/** Cuts both ways between two groups of hosts. */
export function partition(world, some, others) {
  const joins = (a, b) => some.includes(a) && others.includes(b);
  return cut(world, (from, to) => joins(from, to) || joins(to, from));
}

/** Undoes something once `wait` is over. */
export async function lasting(wait, undo) {
  await wait;
  undo();
}

export function pauseFor(world, processes, durationMs) {
  for (const process of processes) process.pause();
  return lasting(world.sleep(durationMs), () => processes.forEach((process) => process.resume()));
}
