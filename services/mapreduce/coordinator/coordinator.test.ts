import { describe, expect, test } from 'vitest';
import { JOB_COUNTERS, TASK_COUNTERS } from '../api/counters.ts';
import { countersOf } from './records.ts';
import { fullName, Scene, statusOf } from './test-support/scene.ts';

const plain = (count) => Array.from({ length: count }, () => ({}));
const SLOW_START = 'mapreduce.job.reduce.slowstart.completedmaps';

describe('placement', () => {
  test('a slot gets a map whose input is on its host, and any map once there is none', () => {
    const job = new Scene({ maps: [{ hosts: ['a'] }, { hosts: ['b'] }, { hosts: ['a', 'b'] }] });
    expect(job.demand).toEqual({ slots: 3, hosts: new Map(Object.entries({ a: 2, b: 2 })), avoid: [] });
    expect([job.offer('b'), job.offer('b'), job.offer('b'), job.offer('b')]).toEqual([
      'm1_0',
      'm2_0',
      'm0_0',
      undefined,
    ]);
    expect(countersOf(job.coordinator, 0)[JOB_COUNTERS]).toMatchObject({
      DATA_LOCAL_MAPS: 2,
      OTHER_LOCAL_MAPS: 1,
    });
  });

  test('reduces wait for the slow start, and for every map to have a slot', () => {
    const job = new Scene({ maps: plain(4), reduces: 2, settings: { [SLOW_START]: 0.5 } });
    for (let i = 0; i < 4; i++) job.offer('a');
    job.succeed('m0_0');
    expect(job.offer('a')).toBeUndefined();
    job.succeed('m1_0');
    expect(job.demand.slots).toBe(2);
    job.fail('m2_0');
    expect([job.offer('a'), job.offer('b'), job.offer('a')]).toEqual([undefined, 'm2_1', 'r0_0']);
  });

  test('a waiting reduce gives its slot to a map that cannot get one, and is not blamed', () => {
    const job = new Scene({ maps: plain(1), reduces: 2, settings: { 'mapreduce.reduce.maxattempts': 1 } });
    job.offer('a');
    job.succeed('m0_0');
    job.offer('b');
    job.offer('b');
    job.step({ type: 'nodeLost', nodeId: 'a' });
    job.wait(3);
    expect(job.stopped).toEqual(['r1_0']);
    expect(job.offer('b')).toBe('m0_1');
    job.wait(60);
    expect(job.stopped).toEqual(['r1_0']);
    expect(job.coordinator.outcome).toBeUndefined();
  });

  test('a job with no tasks has succeeded, and one with no maps still reduces', () => {
    expect(new Scene({ maps: [], reduces: 0 }).coordinator.outcome.state).toBe('SUCCEEDED');
    expect(new Scene({ maps: [], reduces: 1 }).offer('a')).toBe('r0_0');
  });

  test('a restarted job uses new attempt ids', () => {
    expect(new Scene({ maps: plain(1), run: 2 }).offer('a')).toBe('m0_1000');
  });
});

describe('failures', () => {
  test('a task is retried elsewhere, and fails the job at its fourth failure', () => {
    const job = new Scene({ maps: plain(2) });
    job.offer('a');
    job.offer('a');
    job.fail('m0_0');
    expect(job.demand).toMatchObject({ slots: 1, avoid: ['a'] });
    for (const host of ['b', 'a', 'b']) job.fail(job.offer(host));
    expect(job.coordinator.outcome).toEqual({
      state: 'FAILED',
      diagnostics: 'Task task_1_0001_m_000000 failed 4 times:\nboom',
    });
    expect(job.stopped).toContain('m1_0');
    expect(job.demand.slots).toBe(0);
  });

  test('a hopeless failure ends the job at once', () => {
    const job = new Scene({ maps: plain(1) });
    job.fail(job.offer('a'), true);
    expect(job.coordinator.outcome.state).toBe('FAILED');
  });

  test('attempts that are lost never use up a task', () => {
    const job = new Scene({ maps: plain(1) });
    for (let i = 0; i < 10; i++) job.tell(job.offer('a'), 'lost', { reason: 'preempted' });
    expect(job.offer('a')).toBe('m0_10');
  });

  test('a node that keeps failing is shunned, until nothing else is to be had', () => {
    const job = new Scene({ maps: plain(9) });
    const running = [job.offer('bad'), job.offer('bad'), job.offer('bad')];
    for (const name of running) job.fail(name);
    expect(job.demand.avoid).toEqual(['bad']);
    expect(job.offer('bad')).toBeUndefined();
    job.wait(3);
    expect(job.demand.avoid).toEqual([]);
    expect(job.offer('bad')).toBe('m0_1');
  });

  test('silence times an attempt out, but progress, waiting for maps and a paused master do not', () => {
    const settings = { 'mapreduce.task.timeout': 5000, [SLOW_START]: 0 };
    const job = new Scene({ maps: plain(2), settings });
    for (let i = 0; i < 3; i++) job.offer('a');
    job.now += 3_600_000;
    job.wait(1);
    expect(job.stopped).toEqual([]);
    job.wait(6, () => job.tell('m1_0', 'progressed', { status: statusOf(0.5) }));
    expect(job.stopped).toEqual(['m0_0']);
    expect(job.attempt('m0_0').diagnostics).toMatch(/^Timed out after 5 secs/);
  });
});

describe('map output', () => {
  const shuffling = (reduces = 1) => {
    const job = new Scene({ maps: plain(2), reduces });
    job.succeed(job.offer('a'), { user: { seen: 1 } });
    job.succeed(job.offer('b'), { user: { seen: 10 } });
    job.offer('b');
    return job;
  };

  test('the maps of a lost node run again, and count once', () => {
    const job = shuffling();
    job.step({ type: 'nodeLost', nodeId: 'a' });
    job.succeed(job.offer('b'), { user: { seen: 1 } });
    job.succeed('r0_0');
    expect(job.coordinator.completions.map(({ attemptId }) => attemptId)).toEqual(
      ['m0_0', 'm1_0', 'm0_1'].map(fullName),
    );
    expect(countersOf(job.coordinator, 0).user).toEqual({ seen: 11 });
  });

  test('a lost map that every reduce had fetched is not waited for', () => {
    const job = shuffling();
    job.step({ type: 'nodeLost', nodeId: 'a' });
    job.offer('b');
    job.succeed('r0_0');
    expect(job.coordinator.outcome.state).toBe('SUCCEEDED');
    expect(job.stopped).toEqual(['m0_1']);
    expect(countersOf(job.coordinator, 0).user).toEqual({ seen: 11 });
  });

  test('a map-only job keeps what a lost node has committed', () => {
    const job = new Scene({ maps: plain(2), reduces: 0 });
    job.succeed(job.offer('a'));
    job.step({ type: 'nodeLost', nodeId: 'a' });
    expect(job.demand.slots).toBe(1);
  });

  test('three failed fetches run the map again on another node, and the reduce goes on', () => {
    const job = shuffling();
    const complain = () =>
      job.tell('r0_0', 'couldNotFetch', { mapAttemptId: fullName('m0_0'), reason: 'refused' });
    complain();
    complain();
    expect(job.demand.slots).toBe(0);
    complain();
    complain();
    expect(job.demand).toMatchObject({ slots: 1, avoid: ['a'] });
    expect(job.coordinator.failures).toHaveLength(1);
    expect(job.attempt('r0_0').state).toBe('RUNNING');
  });
});

describe('speculation', () => {
  const straggling = (options = {}) => {
    const job = new Scene({ maps: plain(2), reduces: 0, ...options });
    job.offer('a');
    job.offer('a');
    job.wait(2);
    job.succeed('m0_0');
    job.tell('m1_0', 'progressed', { status: statusOf(0.2, { user: { seen: 5 } }) });
    job.wait(10);
    return job;
  };

  test('a straggler gets one rival on another node, and only the winner counts', () => {
    const job = straggling();
    expect([job.offer('a'), job.offer('b')]).toEqual([undefined, 'm1_1']);
    job.wait(30);
    expect(job.demand.slots).toBe(0);
    job.succeed('m1_1', { user: { seen: 7 } });
    job.succeed('m1_0', { user: { seen: 7 } });
    expect(job.stopped).toEqual(['m1_0']);
    expect(countersOf(job.coordinator, job.now).user).toEqual({ seen: 7 });
  });

  test('a task that is slow because it is large has no rival', () => {
    expect(straggling({ maps: [{}, { length: 1000 }] }).demand.slots).toBe(0);
  });

  test('it can be turned off', () => {
    expect(straggling({ settings: { 'mapreduce.map.speculative': false } }).demand.slots).toBe(0);
  });

  test('a reduce with a hot key has no rival, but one that is merely slow has', () => {
    const job = new Scene({ maps: [], reduces: 3 });
    const shuffled = (bytes) => ({ [TASK_COUNTERS]: { REDUCE_SHUFFLE_BYTES: bytes } });
    for (let i = 0; i < 3; i++) job.offer('a');
    job.wait(1);
    job.succeed('r0_0', shuffled(100));
    job.tell('r1_0', 'progressed', { status: statusOf(0.7, shuffled(100_000), 'reduce') });
    job.tell('r2_0', 'progressed', { status: statusOf(0.7, shuffled(100), 'reduce') });
    job.wait(20);
    expect([job.offer('b'), job.offer('b')]).toEqual(['r2_1', undefined]);
  });

  test('one attempt may commit, and if it dies the task runs again', () => {
    const job = straggling();
    job.offer('b');
    job.tell('m1_0', 'askedToCommit');
    job.tell('m1_1', 'askedToCommit');
    expect(job.stopped).toEqual(['m1_1']);
    job.fail('m1_0');
    job.tell(job.offer('b'), 'askedToCommit');
    expect(job.attempt('m1_2').task.committer).toBe(job.attempt('m1_2'));
  });
});

test('an outcome, once reached, never changes', () => {
  const job = new Scene({ maps: plain(1), reduces: 0 });
  job.succeed(job.offer('a'));
  job.step({ type: 'stop', state: 'KILLED', reason: 'too late' });
  expect(job.coordinator.outcome.state).toBe('SUCCEEDED');
});
