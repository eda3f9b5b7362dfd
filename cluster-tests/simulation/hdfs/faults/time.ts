import { pauseFor } from '../../world/inject.ts';

const HOUR_MS = 3_600_000;
const EXPIRY = /is dead|has expired/;

export const TIME_FAULTS = [
  {
    name: 'pause a writer past its lease',
    evidence: /The lease of .* has expired/,
    strike: ({ world, hdfs, workload }) => pauseFor(world, [world.pick(workload.writers)], hdfs.longOutageMs),
  },
  {
    name: 'pause a DataNode past its death',
    evidence: /is dead/,
    strike: ({ world, hdfs }) => pauseFor(world, [world.pick(hdfs.datanodes).process], hdfs.longOutageMs),
  },
  {
    name: 'pause the NameNode past every timer',
    forbids: /is dead/,
    strike: ({ world, hdfs }) => pauseFor(world, [hdfs.namenode.process], hdfs.longOutageMs),
  },
  {
    name: 'put every machine to sleep for hours',
    forbids: /is dead/,
    strike: ({ world }) =>
      pauseFor(
        world,
        [...world.machines.values()].flatMap(({ host, processes }) =>
          host === 'observer' ? [] : [...processes],
        ),
        2 * HOUR_MS,
      ),
  },
  {
    name: 'make wall clocks jump by hours',
    isMasked: true,
    forbids: EXPIRY,
    async strike({ world }) {
      for (const machine of world.machines.values()) machine.clockErrorMs += world.between(-9, 9) * HOUR_MS;
      await world.sleep(1200);
    },
  },
];
