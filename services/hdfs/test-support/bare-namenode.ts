/** The NameNode's cores with no I/O: a clock that moves only when told, and DataNodes that are lists of replicas. */
import { expect, onTestFinished } from 'vitest';
import { Configuration } from '../../common/config/configuration.ts';
import { silentLogger } from '../../common/logging.ts';
import { systemClock } from '../../common/platform/clock.ts';
import { seededRandom } from '../../common/platform/random.ts';
import { loginName } from '../../common/user.ts';
import { decodeEdits, encodeEdits } from '../namenode/namespace/edits.ts';
import { Namespace } from '../namenode/namespace/namespace.ts';
import { createNamesystem, tick } from '../namenode/namesystem.ts';
import { callerOf } from '../namenode/requests/caller.ts';
import { mkdirs } from '../namenode/requests/directories.ts';
import { create } from '../namenode/requests/opening.ts';
import { addBlock, complete } from '../namenode/requests/writing.ts';
import { readAccessSettings, readLimits, readTimings } from '../namenode/settings.ts';
import { readImage } from '../namenode/storage/image-reader.ts';
import { writeImage } from '../namenode/storage/image-writer.ts';
import { packReplicas } from '../protocol/datanode-protocol.ts';
import { CreateFlag } from '../protocol/file-messages.ts';
import { MIB } from './files.ts';

const OPEN_LINK = new AbortController().signal;
const STORAGE = { directory: '/data', capacity: 2 ** 40, dfsUsed: 0, remaining: 2 ** 40, blockPoolUsed: 0 };

export const failure = (name, message = '') =>
  expect.objectContaining({ name, message: expect.stringContaining(message) });

class BareNameNode {
  edits = [];
  /** By name: its `id`, `rack`, `replicas` by block id, and whether it `isUp`. */
  nodes = new Map();
  /** Every removal that a node was ordered, as `NODE delete` or `NODE quarantine`. */
  removals = [];
  fs;
  #now = 0;
  #serial = 0;
  #conf;

  constructor(settings) {
    this.#conf = new Configuration(settings);
    this.restart();
  }

  /** Starts from the first `editCount` edits. No node has registered afterwards. */
  restart(editCount = this.edits.length) {
    this.edits.length = editCount;
    for (const node of this.nodes.values()) node.isUp = false;
    const namespace = this.replayed();
    const idle = { cancel() {} };
    this.fs = createNamesystem({
      poolId: 'BP-test',
      limits: readLimits(this.#conf),
      timings: readTimings(this.#conf),
      access: readAccessSettings(this.#conf),
      log: silentLogger,
      random: seededRandom(1),
      clock: { now: () => this.#now, wallTime: () => this.#now, after: () => idle },
      namespace,
      tree: namespace.tree,
      commit: (edit) => (namespace.apply(edit), this.edits.push(edit)),
    });
  }

  replayed() {
    const namespace = Namespace.formatted(loginName(), 'supergroup');
    for (const edit of decodeEdits(encodeEdits(this.edits), this.edits.length)) namespace.apply(edit);
    return namespace;
  }

  /** A new call of this user. Using the same one again is a retry. */
  as(user = loginName()) {
    const call = { user, clientId: 'c1', callId: this.#serial++, remote: { host: '192.0.2.1' } };
    return callerOf(this.fs.access, call, false);
  }

  call(request, argument, user = undefined) {
    return request(this.fs, this.as(user), argument);
  }

  mkdirs(path, { mode = 0o755, user = undefined } = {}) {
    this.call(mkdirs, { path, permission: { mode }, createParent: true }, user);
  }

  /** Gives what the writer's later requests name the file by. */
  create(path, { mode = 0o644, caller = this.as(), ...options } = {}) {
    const defaults = { flags: CreateFlag.create, createParent: true, replication: 2, blockSize: MIB };
    const request = { path, clientName: 'writer', permission: { mode }, ...defaults, ...options };
    return { path, clientName: request.clientName, fileId: create(this.fs, caller, request).fileId };
  }

  /** Adds a block, and stores `numBytes` of it on its pipeline, which reports it unless it is still open. */
  addBlock(file, numBytes, { isOpen = false, ...options } = {}) {
    const located = this.call(addBlock, { ...file, excluded: [], flags: [], ...options });
    const block = { ...located.block, numBytes };
    const pipeline = located.locations.map(({ id }) => id.datanodeUuid);
    for (const name of pipeline) {
      if (isOpen) this.nodes.get(name).replicas.set(block.blockId, { ...block, state: 'BEING_WRITTEN' });
      else this.store(name, block);
    }
    return { block, pipeline };
  }

  /** A closed file of one block. */
  write(path, numBytes = 100, { clientNodeName = undefined, ...options } = {}) {
    const file = this.create(path, options);
    const written = this.addBlock(file, numBytes, { clientNodeName });
    expect(this.call(complete, { ...file, last: written.block })).toBe(true);
    return written;
  }

  store(name, block) {
    const replica = { ...block, state: 'FINALIZED' };
    const { replicas } = this.nodes.get(name);
    const removed = replicas.get(block.blockId)?.state === 'FINALIZED' ? [block.blockId] : [];
    replicas.set(block.blockId, replica);
    this.#report(name, [replica], { removed });
  }

  /** Registers a new node or a known one, which then reports in full. */
  start(name, rack = undefined) {
    const id = { datanodeUuid: name, hostName: name, ipAddr: name, xferPort: 1, infoPort: 2, ipcPort: 3 };
    const node = this.nodes.get(name) ?? { id, rack, replicas: new Map() };
    this.nodes.set(name, Object.assign(node, { isUp: true }));
    this.fs.membership.register({ id, rack: node.rack, storages: [STORAGE] }, OPEN_LINK);
    this.#report(name, [...node.replicas.values()], { beginsFull: true, endsFull: true });
  }

  stop(name) {
    this.nodes.get(name).isUp = false;
  }

  /** The names of the running nodes that have the block on disk. */
  holdersOf({ blockId }) {
    return [...this.nodes].flatMap(([name, node]) => (node.isUp && node.replicas.has(blockId) ? [name] : []));
  }

  /** The running nodes send their heartbeats meanwhile, and do as they are told. */
  pass(seconds) {
    for (let second = 0; second < seconds; second++) {
      this.#now += 1000;
      const running = [...this.nodes.keys()].filter((name) => this.nodes.get(name).isUp);
      for (const name of running) this.fs.nodes.find(name).heardAt = this.#now;
      tick(this.fs);
      while (this.fs.redundancy.hasWork) this.fs.redundancy.work();
      if (!this.fs.safeMode.isOn) for (const name of running) this.#obey(name);
    }
  }

  #obey(name) {
    const orders = this.fs.nodes.find(name).orders.take();
    const running = (ids) => ids.map((id) => id.datanodeUuid).filter((each) => this.nodes.get(each).isUp);
    for (const { block, targets } of orders.replicate) {
      for (const target of running(targets)) this.store(target, block);
    }
    for (const how of ['delete', 'quarantine']) {
      for (const { blockId, generationStamp } of orders[how]) {
        const { replicas } = this.nodes.get(name);
        if (replicas.get(blockId)?.generationStamp <= generationStamp) replicas.delete(blockId);
        this.removals.push(`${name} ${how}`);
        this.#report(name, [], { removed: [blockId] });
      }
    }
    for (const { block, recoveryId, nodes, truncateTo } of orders.recover) {
      const length = truncateTo ?? this.nodes.get(name).replicas.get(block.blockId).numBytes;
      const datanodeUuids = running(nodes);
      for (const each of datanodeUuids)
        this.store(each, { ...block, generationStamp: recoveryId, numBytes: length });
      this.fs.leases.finishRecovery({ blockId: block.blockId, recoveryId, length, datanodeUuids });
    }
  }

  #report(name, replicas, more = {}) {
    const report = { sequence: this.#serial++, replicas: packReplicas(replicas), removed: [], ...more };
    this.fs.reports.apply(this.fs.nodes.find(name), report);
  }
}

/** Whatever the test does, the edits alone, and an image alone, must give back the live namespace. */
export function bareNameNode({ nodes = ['n1', 'n2'], settings = {} } = {}) {
  const namenode = new BareNameNode(settings);
  for (const node of nodes) namenode.start(...node.split('@'));
  onTestFinished(async () => {
    const imageOf = (namespace) => writeImage(namespace, namespace.last.txid, systemClock);
    const live = await imageOf(namenode.fs.namespace);
    expect((await imageOf(namenode.replayed())).equals(live), 'replaying the edits').toBe(true);
    expect((await imageOf(await readImage(live))).equals(live), 'loading the image').toBe(true);
  });
  return namenode;
}
