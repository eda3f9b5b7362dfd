import { expect, test } from 'vitest';
import { randomInt, seededRandom } from '../../common/platform/random.ts';
import { isDone, isRunning } from './model.ts';
import { countersOf } from './records.ts';
import { Scene, statusOf } from './test-support/scene.ts';

const SEEDS = 200;
const FAULTY_SECONDS = 60;
const HEALING_SECONDS = 600;

/** A small cluster whose attempts progress, fail, hang and vanish at random, and later stop doing so. */
function play(seed) {
  const random = seededRandom(seed);
  const upTo = (most) => randomInt(random, most + 1);
  const hosts = ['a', 'b', 'c'].slice(0, 1 + upTo(2));
  const nodes = hosts.map((host) => ({ id: `${host}0`, host, slots: 1 + upTo(2) }));
  const scene = new Scene({
    maps: Array.from({ length: upTo(12) }, () => ({ hosts: [hosts[upTo(hosts.length - 1)]] })),
    reduces: upTo(5),
    nodes: nodes.length,
    settings: {
      'mapreduce.task.timeout': 20_000,
      'mapreduce.map.maxattempts': seed % 4 === 0 ? 2 : 1000,
      'mapreduce.reduce.maxattempts': seed % 4 === 0 ? 2 : 1000,
      'mapreduce.job.reduce.slowstart.completedmaps': [0, 0.05, 1][upTo(2)],
      'tusker.speculation.delay': 3000,
    },
  });
  const { coordinator } = scene;
  const tasks = [...coordinator.maps.tasks, ...coordinator.reduces.tasks];
  const processes = new Map();
  const served = new Set();
  const tell = (attempt, type, fields) => {
    for (const stopped of coordinator.step({ type, attemptId: attempt?.id, ...fields }, scene.now)) {
      processes.delete(stopped);
    }
  };
  const tellJob = (event) =>
    coordinator.step(event, scene.now).forEach((stopped) => processes.delete(stopped));

  function fetchAll(attempt, process) {
    const latest = new Map(coordinator.completions.map(({ map, attemptId }) => [map, attemptId]));
    for (const [map, mapAttemptId] of latest) {
      if (served.has(mapAttemptId)) process.fetched.add(map);
      else if (!process.fetched.has(map)) tell(attempt, 'couldNotFetch', { mapAttemptId, reason: 'gone' });
    }
    return process.fetched.size === coordinator.maps.tasks.length;
  }

  function work(attempt, process) {
    const { kind } = attempt.task;
    if (kind === 'reduce' && !fetchAll(attempt, process)) return;
    process.progress += process.speed;
    const status = statusOf(Math.min(1, process.progress), { user: { [attempt.task.id]: 1 } }, kind);
    if (process.progress < 1) return tell(attempt, 'progressed', { status });
    if (!process.hasAsked) {
      process.hasAsked = true;
      return tell(attempt, 'askedToCommit');
    }
    expect(attempt.task.committer).toBe(attempt);
    processes.delete(attempt);
    served.add(attempt.id);
    tell(attempt, 'succeeded', { status, shuffle: { host: 'h', port: 1 } });
  }

  function injectFault() {
    const attempts = [...coordinator.attempts.values()];
    const attempt = attempts[upTo(attempts.length - 1)];
    const node = nodes[upTo(nodes.length - 1)];
    const faults = [
      () => tell(attempt, 'failed', { reason: 'boom' }),
      () => tell(attempt, 'lost', { reason: 'preempted' }),
      () => processes.has(attempt) && (processes.get(attempt).isHung = true),
      () => served.delete(attempt.id),
      () =>
        !isRunning(attempt) && tell(attempt, 'succeeded', { status: statusOf(1, { user: { zombie: 1 } }) }),
      () => {
        for (const { id, slot } of attempts) if (slot.node.id === node.id) served.delete(id);
        tellJob({ type: 'nodeLost', nodeId: node.id });
        node.id += '+';
      },
    ];
    if (attempt) faults[upTo(faults.length - 1)]();
  }

  function fillSlots() {
    for (const { id, host, slots } of nodes) {
      while ([...processes.keys()].filter(({ slot }) => slot.node.host === host).length < slots) {
        const { slots: wanted, avoid } = coordinator.demand();
        const attempt = coordinator.offer({ id: 'slot', node: { id, host } }, scene.now);
        expect(attempt !== undefined, 'a slot is taken exactly when it was asked for').toBe(
          wanted > 0 && !avoid.includes(host),
        );
        if (!attempt) break;
        processes.set(attempt, { progress: 0, speed: random.next() < 0.15 ? 0.04 : 0.5, fetched: new Set() });
      }
    }
  }

  function checkInvariants() {
    expect([...coordinator.attempts.values()].filter(isRunning)).toHaveLength(processes.size);
    for (const { attempts } of tasks) {
      expect(attempts.filter(({ state }) => state === 'SUCCEEDED').length).toBeLessThanOrEqual(1);
      expect(attempts.filter(isRunning).length).toBeLessThanOrEqual(2);
    }
    for (const group of [coordinator.maps, coordinator.reduces]) {
      expect(group.done).toBe(group.tasks.filter(isDone).length);
    }
  }

  for (let second = 0; !coordinator.outcome && second < FAULTY_SECONDS + HEALING_SECONDS; second++) {
    scene.now += 1000;
    fillSlots();
    for (const [attempt, process] of processes) if (!process.isHung) work(attempt, process);
    if (second < FAULTY_SECONDS && random.next() < 0.5) injectFault();
    tellJob({ type: 'tick' });
    checkInvariants();
  }

  expect(processes.size).toBe(0);
  if (coordinator.outcome.state === 'FAILED') {
    expect(seed % 4).toBe(0);
    expect(
      tasks.some(({ attempts }) => attempts.filter(({ state }) => state === 'FAILED').length === 2),
    ).toBe(true);
  } else {
    expect(countersOf(coordinator, scene.now).user ?? {}).toEqual(
      Object.fromEntries(tasks.map(({ id }) => [id, 1])),
    );
  }
  return coordinator;
}

test('under random faults every job ends, and each task counts once', () => {
  const reasons = new Set();
  for (let seed = 1; seed <= SEEDS; seed++) {
    try {
      for (const { diagnostics } of play(seed).attempts.values())
        reasons.add(diagnostics.replace(/^attempt\S+ /, '').split(' ')[0]);
    } catch (cause) {
      throw new Error(`Seed ${seed} failed`, { cause });
    }
  }
  // The seeds reach every way in which an attempt can end.
  expect([...reasons]).toEqual(
    expect.arrayContaining(['boom', 'Timed', 'Too', 'Lost', 'Preempted', 'finished', 'Another']),
  );
});
