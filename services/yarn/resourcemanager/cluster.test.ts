import { describe, expect, it } from 'vitest';
import { Configuration } from '../../common/config/configuration.ts';
import { silentLogger } from '../../common/logging.ts';
import {
  AllocateRequest,
  ContainerTokenIdentifier,
  decodeCredentials,
  Submission,
} from '../protocol/index.ts';
import { Cluster } from './cluster.ts';
import { MasterService } from './master-service.ts';
import { NodeTracker } from './node-tracker.ts';
import { Reports } from './reports.ts';
import { TokenIssuer } from './token-issuer.ts';

const SIZE = { memoryMb: 1024, vcores: 1 };
const complete = (type, value) => type.decode(type.encode(value));

/** The ResourceManager's core with one scripted node. */
class World {
  saved = new Map();
  onNode = new Map();
  epoch = -1;
  node = {
    id: 'n:1',
    name: 'n',
    httpAddress: 'n:2',
    capacity: { memoryMb: 4096, vcores: 4 },
    storageId: 'n',
    runId: 'first',
  };

  constructor(settings = {}) {
    this.conf = new Configuration(settings);
    this.restart();
    this.beat();
  }

  restart() {
    const { saved } = this;
    const store = {
      identity: { timestamp: 1000 + ++this.epoch, epoch: this.epoch, secret: Buffer.from('secret') },
      load: () =>
        [...saved.values()].map(({ record, master }) => ({ record: structuredClone(record), master })),
      add: ({ record, master }) => saved.set(record.id, { record: structuredClone(record), master }),
      update: (record) => (saved.get(record.id).record = structuredClone(record)),
      remove: (id) => saved.delete(id),
    };
    const tokens = new TokenIssuer(store.identity.secret);
    this.cluster = new Cluster({ conf: this.conf, log: silentLogger, store, wallTime: () => 1 });
    this.tracker = new NodeTracker(this.cluster, tokens);
    this.masters = new MasterService(this.cluster, tokens);
    this.reports = new Reports(this.cluster, this.tracker, 'rm:8088');
  }

  submit(changes = {}) {
    const id = changes.id ?? this.cluster.newApplicationId();
    this.cluster.submit(
      complete(Submission, { id, master: { commands: ['am'] }, resource: SIZE, ...changes }),
      'ada',
    );
    this.cluster.schedule();
    return id;
  }

  /** One heartbeat. The node starts what it is told to, and forgets what it may. */
  beat(applications = []) {
    const heartbeat = { node: this.node, containers: [...this.onNode.values()], applications };
    this.tracker.hear(heartbeat);
    this.cluster.schedule();
    const orders = this.tracker.ordersFor(heartbeat);
    for (const id of orders.forget) this.onNode.delete(id);
    for (const { token, context } of orders.start) {
      this.masterId = this.launch(token);
      this.masterToken = [...decodeCredentials(context.tokens).tokens.values()][0].identifier;
    }
    return orders;
  }

  launch(token) {
    const grant = ContainerTokenIdentifier.decode(token.identifier);
    this.onNode.set(grant.id, { grant, isStopping: false });
    return grant.id;
  }

  exit(id, exitCode) {
    this.onNode.get(id).exit = { id, state: 'COMPLETE', exitCode, diagnostics: 'why' };
    return this.beat();
  }

  register() {
    this.masters.register(this.masters.callerOf(this.masterToken), {
      host: 'n',
      rpcPort: 7,
      trackingUrl: '',
    });
    this.responseId = 0;
  }

  allocate({ count, ...request } = {}) {
    const asks = count === undefined ? [] : [{ resource: SIZE, count }];
    const response = this.masters.allocate(
      this.masters.callerOf(this.masterToken),
      complete(AllocateRequest, { asks, responseId: this.responseId, ...request }),
    );
    this.responseId = response.responseId;
    return response;
  }

  /** A registered master with one running task. */
  running() {
    const id = this.submit();
    this.beat();
    this.register();
    const task = this.launch(this.allocate({ count: 1 }).granted[0].token);
    this.beat();
    return { id, task };
  }

  pass(ms, { nodeIsAlive }) {
    this.cluster.uptime += ms;
    if (nodeIsAlive) this.beat();
    this.tracker.expire();
    this.cluster.expire();
  }

  report(id) {
    return this.reports.application(this.cluster.application(id));
  }
}

describe('an application', () => {
  it('is accepted once, however often it is submitted', () => {
    const world = new World();
    const id = world.submit();
    world.submit({ id });
    expect(world.beat().start).toHaveLength(1);
    expect(world.beat().start).toEqual([]);
  });

  it.each([
    [{ resource: { memoryMb: 5000, vcores: 1 } }, 'can never fit'],
    [{ queue: 'vip' }, 'unknown queue'],
    [{ id: 'application_1000_0099' }, 'was not issued'],
    [{ isUnmanaged: true }, 'unmanaged'],
    [{ master: { tokens: Buffer.from('junk') } }, 'credentials file'],
  ])('is refused for %j', (changes, reason) => {
    const world = new World();
    expect(() => world.submit(changes)).toThrow(reason);
    expect(world.saved.size).toBe(0);
  });

  it('keeps its files and its master after unregistering, until the master exits', () => {
    const world = new World();
    const { id, task } = world.running();
    world.masters.finish(world.cluster.application(id), { finalStatus: 'FAILED', diagnostics: 'bad input' });
    expect(world.report(id)).toMatchObject({
      state: 'FINISHED',
      finalStatus: 'FAILED',
      diagnostics: 'bad input',
    });
    expect(world.beat([id])).toMatchObject({ stop: [{ id: task }], finish: [] });
    world.exit(world.masterId, 1);
    expect(world.beat([id])).toMatchObject({ start: [], finish: [id] });
  });

  it('is forgotten once enough others have ended', () => {
    const world = new World({ 'yarn.resourcemanager.max-completed-applications': 2 });
    const ids = [world.submit(), world.submit(), world.submit()];
    for (const id of ids) world.cluster.fail(world.cluster.application(id), '');
    expect([...world.saved.keys()]).toEqual(ids.slice(1));
  });
});

describe('allocate', () => {
  it('answers a repeated request as before', () => {
    const world = new World();
    world.running();
    const { responseId } = world;
    const first = world.allocate({ count: 1 });
    expect(world.allocate({ count: 1, responseId })).toBe(first);
    expect(world.cluster.scheduler.usage().used.vcores).toBe(3);
  });

  it('counts grants that the master has not yet heard of against what it asks', () => {
    const world = new World();
    const { task } = world.running();
    expect(world.allocate({ count: 3 }).granted).toHaveLength(2);
    world.exit(task, 0);
    expect(world.allocate({ count: 1 })).toMatchObject({ granted: [{}], waitReason: undefined });
  });

  it('fails the application at once for a container that can never fit', () => {
    const world = new World();
    const { id } = world.running();
    expect(() => world.allocate({ asks: [{ resource: { memoryMb: 9999 }, count: 1 }] })).toThrow(
      'can never fit',
    );
    expect(world.report(id)).toMatchObject({
      state: 'FAILED',
      diagnostics: expect.stringContaining('can never fit'),
    });
  });

  it('takes back a container that is never started, and stops it if it appears later', () => {
    const world = new World({ 'yarn.resourcemanager.rm.container-allocation.expiry-interval-ms': 1000 });
    world.running();
    const [late] = world.allocate({ count: 1 }).granted;
    world.pass(1000, { nodeIsAlive: true });
    expect(world.allocate().completed).toMatchObject([{ id: late.id, exitCode: -100 }]);
    world.launch(late.token);
    expect(world.beat().stop).toMatchObject([{ id: late.id }]);
  });
});

describe('a failed master', () => {
  it('is fenced and replaced, up to the limit', () => {
    const world = new World();
    const { id, task } = world.running();
    const oldToken = world.masterToken;
    expect(world.exit(world.masterId, 1)).toMatchObject({ start: [{}], stop: [{ id: task }] });
    expect(() => world.masters.callerOf(oldToken)).toThrow('is over');
    world.exit(world.masterId, 9);
    expect(world.report(id).diagnostics).toBe(
      `Application ${id} failed 2 times due to AM Container for appattempt_1000_0001_000002 exited with exitCode: 9\nwhy`,
    );
  });

  it('is one that falls silent', () => {
    const world = new World();
    const { id } = world.running();
    const { masterId } = world;
    world.pass(60_000, { nodeIsAlive: true });
    expect(world.beat().stop.map((each) => each.id)).toContain(masterId);
    expect(world.report(id)).toMatchObject({ state: 'ACCEPTED', attemptId: 'appattempt_1000_0001_000002' });
  });

  it('is not blamed for the loss of its node', () => {
    const world = new World();
    const id = world.submit({ maxAttempts: 1 });
    world.beat();
    world.pass(30_000, { nodeIsAlive: false });
    expect(world.reports.nodes()).toMatchObject([{ state: 'LOST' }]);
    expect(world.report(id)).toMatchObject({
      state: 'ACCEPTED',
      diagnostics: expect.stringContaining('no worker is running'),
    });
    const stale = world.masterId;
    expect(world.beat()).toMatchObject({ start: [{}], stop: [{ id: stale }] });
  });
});

describe('after a restart', () => {
  it('a running attempt carries on with its containers, and new ids differ from the old', () => {
    const world = new World();
    const { id } = world.running();
    world.restart();
    expect(world.beat()).toMatchObject({ start: [], stop: [] });
    expect(() => world.allocate()).toThrow('must register again');
    world.register();
    expect(world.report(id)).toMatchObject({ state: 'RUNNING', usage: { containers: 2 } });
    expect(world.allocate({ count: 1 }).granted[0].id).toBe('container_e01_1000_0001_01_000002');
  });

  it('the master hears, once, of an exit that it had not confirmed', () => {
    const world = new World();
    const { task } = world.running();
    expect(world.exit(task, 7).forget).toEqual([]);
    world.restart();
    world.beat();
    world.register();
    expect(world.allocate().completed).toMatchObject([{ id: task, exitCode: 7 }]);
    expect(world.allocate().completed).toEqual([]);
    expect(world.beat().forget).toEqual([task]);
    expect(world.allocate().completed).toEqual([]);
  });

  it('a master that its node does not have is started anew', () => {
    const world = new World();
    world.submit({ maxAttempts: 1 });
    world.restart();
    expect(world.beat().start).toHaveLength(1);
  });
});
