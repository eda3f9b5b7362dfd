import { randomInt } from '../../../services/common/platform/random.ts';
import { MASTER, WORKERS } from './simulated-hdfs.ts';

/** Mostly a quick restart; sometimes long enough for a node to be declared dead. */
const outageMs = (random) => 50 + random.next() ** 3 * 25_000;

/** Injects faults one after another, undoing each. Tells whether any of them cut the power. */
export async function injectFaults(world, hdfs, { count, writerHosts, restartWriter }) {
  const { random } = world;
  const pick = (items) => items[randomInt(random, items.length)];
  const daemonHosts = [MASTER, ...WORKERS];
  let powerWasLost = false;

  const losePower = (hosts, downForMs) => {
    powerWasLost = true;
    for (const host of hosts) world.machine(host).losePower(downForMs);
    return `power lost on ${hosts}`;
  };
  const faults = [
    () => {
      const host = pick(daemonHosts);
      world.machine(host).kill();
      return `${host} killed`;
    },
    () => {
      const host = pick(writerHosts);
      world.machine(host).kill();
      restartWriter(host);
      return `${host} killed`;
    },
    (downForMs) => losePower([pick(daemonHosts)], downForMs),
    (downForMs) => losePower(daemonHosts, downForMs),
    () => {
      const [from, to] = [pick(daemonHosts), pick([...daemonHosts, ...writerHosts])];
      world.network.cut(from, to);
      return `${from} cannot send to ${to}`;
    },
  ];

  for (let injected = 0; injected < count; injected++) {
    await world.sleep(random.next() * 3000);
    const downForMs = outageMs(random);
    world.note('FAULT', pick(faults)(downForMs));
    await world.sleep(downForMs);
    world.note('FAULT', 'over');
    world.network.heal();
    hdfs.startMissing();
  }
  return { powerWasLost };
}
