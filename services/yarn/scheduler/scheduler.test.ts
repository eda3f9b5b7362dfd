import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Configuration } from '../../common/config/configuration.ts';
import { fits, NO_RESOURCE, plus, Scheduler, schedulerPolicy } from './index.ts';

const size = (memoryMb, vcores = 1) => ({ memoryMb, vcores });
const NODE = size(4096, 4);

function clusterOf(names, settings = {}) {
  const scheduler = new Scheduler(schedulerPolicy(new Configuration(settings)));
  for (const name of names) scheduler.addNode({ id: name, names: [name], capacity: NODE });
  const want = (id, ask, { user = 'ada', queue = 'default' } = {}) => {
    scheduler.addApplication({ id, user, queue });
    scheduler.ask(id, { priority: 1, resource: size(1024), count: 1, ...ask });
  };
  return { scheduler, want };
}

const tally = (grants, field) => {
  const counts = {};
  for (const grant of grants) counts[grant[field]] = (counts[grant[field]] ?? 0) + 1;
  return counts;
};

describe('rivals', () => {
  it("are not a user's own younger jobs, even after it has asked for nothing", () => {
    const { scheduler, want } = clusterOf(['a']);
    want('old', { count: 4 });
    const [first] = scheduler.schedule();
    want('young', { count: 9 });
    scheduler.ask('old', { priority: 1, resource: size(1024), count: 1 });
    expect(['old', 'young'].map((id) => scheduler.hasRivals(id))).toEqual([false, true]);
    scheduler.release(first);
    expect(tally(scheduler.schedule(), 'applicationId')).toEqual({ old: 1 });
  });

  it("are another user's jobs, until the two hold equal shares", () => {
    const { scheduler, want } = clusterOf(['a']);
    want('ours', { count: 9 });
    const held = scheduler.schedule();
    want('theirs', { count: 9 }, { user: 'bob' });
    while (scheduler.hasRivals('ours')) {
      scheduler.release(held.pop());
      expect(tally(scheduler.schedule(), 'applicationId')).toEqual({ theirs: 1 });
    }
    expect([held.length, scheduler.hasRivals('theirs')]).toEqual([2, false]);
  });

  it('are not masters that would still be past their limit', () => {
    const { scheduler, want } = clusterOf(['a']);
    want('ours', { resource: size(2048), isMaster: true });
    scheduler.schedule();
    scheduler.ask('ours', { priority: 1, resource: size(1024), count: 9 });
    want('theirs', { isMaster: true }, { user: 'bob' });
    scheduler.schedule();
    expect(scheduler.hasRivals('ours')).toBe(false);
  });
});

describe('placement', () => {
  it('spreads containers, and stops at whichever of memory and vcores runs out', () => {
    const { scheduler, want } = clusterOf(['a', 'b']);
    want('small', { resource: size(100), count: 20 });
    const grants = scheduler.schedule();
    expect(grants.slice(0, 2).map((grant) => grant.nodeId)).toEqual(['a', 'b']);
    expect(tally(grants, 'nodeId')).toEqual({ a: 4, b: 4 });
    expect(grants[0].resource).toEqual(size(128));
  });

  it('prefers the hosts that hold the data, but does not wait for them', () => {
    const { scheduler, want } = clusterOf(['a', 'b']);
    want('job', { count: 5, hosts: new Map([['b', 5]]) });
    expect(scheduler.schedule().map((grant) => grant.nodeId)).toEqual(['b', 'b', 'b', 'b', 'a']);
  });

  it('waits for them when told to, and says so', () => {
    const { scheduler, want } = clusterOf(['a', 'b']);
    want('job', { count: 5, hosts: new Map([['b', 5]]), onlyOnHosts: true });
    expect(tally(scheduler.schedule(), 'nodeId')).toEqual({ b: 4 });
    expect(scheduler.waitReason('job')).toContain('none of b has that much free');
  });

  it('avoids the nodes that it is asked to, unless that is all of them', () => {
    const { scheduler, want } = clusterOf(['a', 'b']);
    want('job', { count: 6 });
    scheduler.avoidNodes('job', ['a']);
    expect(tally(scheduler.schedule(), 'nodeId')).toEqual({ b: 4 });
    scheduler.avoidNodes('job', ['a', 'b']);
    expect(tally(scheduler.schedule(), 'nodeId')).toEqual({ a: 2 });
  });

  it('serves priorities in order', () => {
    const { scheduler, want } = clusterOf(['a']);
    want('job', { priority: 20, count: 4 });
    scheduler.ask('job', { priority: 5, resource: size(1024), count: 1 });
    expect(scheduler.schedule().map((grant) => grant.priority)).toEqual([5, 20, 20, 20]);
  });
});

describe('sharing', () => {
  it('gives users equal shares, however many applications each has', () => {
    const { scheduler, want } = clusterOf(['a', 'b']);
    want('first', { count: 8 });
    want('second', { count: 8 });
    want('other', { count: 8 }, { user: 'bo' });
    expect(tally(scheduler.schedule(), 'applicationId')).toEqual({ first: 4, other: 4 });
  });

  it('hands freed room to the user who holds least', () => {
    const { scheduler, want } = clusterOf(['a']);
    want('hog', { count: 100 });
    const held = scheduler.schedule();
    want('late', { count: 100 }, { user: 'bo' });
    for (const grant of held.slice(0, 2)) scheduler.release(grant);
    expect(tally(scheduler.schedule(), 'applicationId')).toEqual({ late: 2 });
  });

  const QUEUES = {
    'yarn.scheduler.capacity.root.queues': 'lab,staff',
    'yarn.scheduler.capacity.root.lab.capacity': 75,
    'yarn.scheduler.capacity.root.staff.capacity': 25,
    'yarn.scheduler.capacity.root.staff.maximum-capacity': 50,
  };

  it('divides a busy cluster by the capacities of the queues', () => {
    const { scheduler, want } = clusterOf(['a', 'b'], QUEUES);
    want('staff', { count: 8 }, { queue: 'staff' });
    want('lab', { count: 8 }, { queue: 'root.lab' });
    expect(tally(scheduler.schedule(), 'applicationId')).toEqual({ lab: 6, staff: 2 });
  });

  it('counts no headroom on nodes that have too little for what is wanted', () => {
    const { scheduler, want } = clusterOf(['a', 'b']);
    want('job', { resource: size(2560), count: 2 });
    scheduler.schedule();
    expect(scheduler.headroom('job')).toEqual(size(3072, 6));
    scheduler.ask('job', { priority: 1, resource: size(2560), count: 1 });
    expect(scheduler.headroom('job')).toEqual(NO_RESOURCE);
  });

  it('lets a queue grow to its limit', () => {
    const { scheduler, want } = clusterOf(['a', 'b'], QUEUES);
    want('staff', { count: 8 }, { queue: 'staff' });
    expect(scheduler.schedule()).toHaveLength(4);
    expect(scheduler.headroom('staff')).toEqual(NO_RESOURCE);
    expect(scheduler.waitReason('staff')).toContain('queue staff is at its limit of 50%');
    expect(() => want('lost', {})).toThrow('unknown queue "default". The queues are: lab, staff');
  });

  it('keeps ApplicationMasters to half the cluster, and off a whole node', () => {
    const { scheduler, want } = clusterOf(['a', 'b']);
    for (let i = 0; i < 10; i++) want(`app${i}`, { isMaster: true });
    expect(tally(scheduler.schedule(), 'nodeId')).toEqual({ a: 4 });
    expect(scheduler.waitReason('app4')).toContain('other ApplicationMasters hold their 50%');
    scheduler.ask('app0', { priority: 1, resource: NODE, count: 1 });
    expect(scheduler.schedule()).toMatchObject([{ applicationId: 'app0', nodeId: 'b' }]);
  });
});

describe('requests that cannot be met', () => {
  it('refuses what fits no node', () => {
    const { want } = clusterOf(['a', 'b']);
    expect(() => want('wide', { resource: size(128, 5) })).toThrow('can never fit');
    expect(() => want('big', { resource: size(4097) })).toThrow(
      'The largest that this cluster can give is 4096 MB and 4 vcores',
    );
  });

  it('refuses what could only run in place of its own master', () => {
    const { scheduler, want } = clusterOf(['a']);
    want('job', { isMaster: true });
    scheduler.schedule();
    expect(() => scheduler.ask('job', { priority: 1, resource: size(4096), count: 1 })).toThrow(
      'beside its ApplicationMaster',
    );
  });

  it('lets a new master wait for the room of the one that it replaces', () => {
    const { scheduler, want } = clusterOf(['a']);
    const master = { priority: 0, resource: size(3072), count: 1, isMaster: true };
    want('job', master);
    const [old] = scheduler.schedule();
    scheduler.ask('job', master);
    scheduler.release(old);
    expect(scheduler.schedule()).toMatchObject([{ isMaster: true }]);
  });

  it('starts a master that made way in a deadlock once a node joins', () => {
    const { scheduler, want } = clusterOf(['a']);
    for (const id of ['old', 'young']) want(id, { isMaster: true });
    for (const { applicationId } of scheduler.schedule())
      scheduler.ask(applicationId, { priority: 2, resource: size(3072), count: 1 });
    const victim = scheduler.breakDeadlock();
    scheduler.release(victim);
    scheduler.withdrawAsks('young');
    scheduler.ask('young', { ...victim, count: 1 });
    expect(tally(scheduler.schedule(), 'applicationId')).toEqual({ old: 1 });
    scheduler.addNode({ id: 'b', names: ['b'], capacity: NODE });
    expect(tally(scheduler.schedule(), 'applicationId')).toEqual({ young: 1 });
  });

  it('waits for a node that is down', () => {
    const { scheduler, want } = clusterOf(['a']);
    want('job', {});
    const grants = scheduler.schedule();
    expect(scheduler.removeNode('a')).toEqual(grants);
    scheduler.ask('job', { priority: 1, resource: NODE, count: 1 });
    expect(scheduler.waitReason('job')).toBe('Waiting for 4096 MB and 4 vcores: no worker is running');
  });
});

it('finishes any mix of jobs without ever overfilling a node', () => {
  const job = fc.record({
    user: fc.constantFrom('ada', 'bo', 'cy'),
    master: fc.constantFrom(512, 1024, 2048),
    task: fc.constantFrom(128, 1024, 3000, 4096),
    count: fc.integer({ min: 1, max: 6 }),
  });
  fc.assert(
    fc.property(fc.array(job, { maxLength: 12 }), fc.infiniteStream(fc.nat()), (jobs, choices) => {
      const { scheduler, want } = clusterOf(['a', 'b']);
      jobs.forEach(({ user, master }, id) =>
        want(`${id}`, { resource: size(master), isMaster: true }, { user }),
      );
      const left = jobs.map(({ count }) => count);
      const running = new Set();
      while (left.some((count) => count > 0)) {
        for (let grants; (grants = scheduler.schedule()).length > 0;) {
          for (const grant of grants) {
            running.add(grant);
            const { task, count } = jobs[grant.applicationId];
            if (grant.isMaster)
              scheduler.ask(grant.applicationId, { priority: 2, resource: size(task), count });
          }
        }
        for (const node of ['a', 'b']) {
          const used = [...running].filter(({ nodeId }) => nodeId === node).map(({ resource }) => resource);
          expect(fits(used.reduce(plus, NO_RESOURCE), NODE)).toBe(true);
        }
        const tasks = [...running].filter(({ isMaster }) => !isMaster);
        if (tasks.length === 0) {
          const victim = scheduler.breakDeadlock();
          expect(victim, 'a way out of the deadlock').toBeDefined();
          scheduler.release(victim);
          running.delete(victim);
          scheduler.withdrawAsks(victim.applicationId);
          scheduler.ask(victim.applicationId, { ...victim, count: 1 });
          continue;
        }
        expect(scheduler.breakDeadlock()).toBeUndefined();
        const done = tasks[choices.next().value % tasks.length];
        const isLast = --left[done.applicationId] === 0;
        for (const grant of running) {
          if (grant !== done && !(isLast && grant.applicationId === done.applicationId)) continue;
          scheduler.release(grant);
          running.delete(grant);
        }
        if (isLast) scheduler.removeApplication(done.applicationId);
      }
      expect(scheduler.usage().used).toEqual(NO_RESOURCE);
    }),
    { numRuns: 500 },
  );
});
