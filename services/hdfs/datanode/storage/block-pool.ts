import { basename } from 'node:path';
import { checksumMismatch, ioError, messageOf } from '../../../common/errors.ts';
import type { Clock } from '../../../common/platform/clock.ts';
import { blockName, type ExtendedBlock } from '../../protocol/blocks.ts';
import type { RemoveCommand } from '../../protocol/datanode-protocol.ts';
import { replicaNotFound } from '../../protocol/errors.ts';
import type { ReplicaIdentity, ReplicaPaths } from './layout.ts';
import { loadReplicas, salvage, type LoadTools } from './load-replicas.ts';
import type { Quarantine } from './quarantine.ts';
import { META_HEADER_BYTES } from './replica-files.ts';
import { ReplicaReader } from './replica-reader.ts';
import type { Replica } from './replica.ts';
import type { Volume } from './volume.ts';

/** With the usual 4 bytes for each 512. */
const DATA_BYTES_PER_META_BYTE = 128;
const REMOVAL_RETRY_MS = 60_000;

export interface PoolTools extends LoadTools {
  readonly clock: Clock;
  readonly volumes: readonly Volume[];
  readonly quarantine: Quarantine;
}

export interface PoolObserver {
  changed(blockId: number): void;
  /** What the NameNode knows of the former replica, such as that it is corrupt, no longer holds. */
  replaced(blockId: number): void;
  damaged(block: ExtendedBlock): void;
}

type BlockVersion = Pick<ExtendedBlock, 'blockId' | 'generationStamp'>;

/** The replicas that this node holds for one NameNode. */
export class BlockPool {
  observer: PoolObserver | undefined;
  private readonly replicas = new Map<number, Replica>();
  private readonly turns = new Map<number, Promise<unknown>>();
  private placements = 0;
  private copiesBegun = 0;
  private isClosed = false;

  constructor(
    readonly id: string,
    readonly tools: PoolTools,
  ) {}

  async load(): Promise<void> {
    const { tools } = this;
    for (const volume of tools.volumes) {
      const { replicas, orphans } = await loadReplicas(tools, volume, this.id);
      for (const replica of replicas) {
        const rival = this.replicas.get(replica.blockId);
        if (rival && !(await this.isBetter(replica, rival))) {
          await this.removeFiles(replica.blockId, this.pathsOf(replica));
        } else {
          if (rival) await this.discard(rival);
          this.put(replica);
        }
      }
      for (const path of orphans) await this.setOrphanAside(volume, path);
    }
  }

  get size(): number {
    return this.replicas.size;
  }

  get(blockId: number): Replica | undefined {
    return this.replicas.get(blockId);
  }

  /** Stays valid while the pool changes. */
  all(): IterableIterator<Replica> {
    return this.replicas.values();
  }

  /** A replica with an earlier stamp than the caller's is stale, and counts as none. */
  find(block: BlockVersion): Replica {
    const replica = this.replicas.get(block.blockId);
    if (replica && replica.generationStamp >= block.generationStamp) return replica;
    throw replicaNotFound(`Replica not found for ${this.id}:${blockName(block)}`);
  }

  /** Adds a replica, or takes note of its new state. */
  put(replica: Replica): void {
    const footprint =
      META_HEADER_BYTES + replica.numBytes + Math.ceil(replica.numBytes / DATA_BYTES_PER_META_BYTE);
    replica.volume.charge(this.id, footprint - replica.footprint);
    replica.footprint = footprint;
    this.replicas.set(replica.blockId, replica);
    // The NameNode knows where it sent a writer, so a new replica is news only once it has an outcome.
    if (!replica.writer) this.observer?.changed(replica.blockId);
  }

  pathsOf(replica: Replica, changes?: Partial<ReplicaIdentity>): ReplicaPaths {
    return replica.volume.layout(this.id).home(changes ? { ...replica, ...changes } : replica);
  }

  /** The volumes that have room, beginning with a different one each time. */
  volumesFor(bytes: number): Volume[] {
    const roomy = this.tools.volumes.filter((volume) => volume.remaining >= Math.max(bytes, 1));
    if (roomy.length === 0) throw ioError('Out of space: no data directory has room for another block');
    const first = this.placements++ % roomy.length;
    return [...roomy.slice(first), ...roomy.slice(0, first)];
  }

  nextCopySerial(): number {
    return ++this.copiesBegun;
  }

  /** Everything that opens, moves or removes a block's files takes its turn here. */
  inTurn<T>(blockId: number, work: () => Promise<T>): Promise<T> {
    if (this.isClosed) return Promise.reject(ioError('The DataNode is stopping'));
    const result = this.turns.get(blockId)?.then(work) ?? work();
    const release = (): void => void (this.turns.get(blockId) === turn && this.turns.delete(blockId));
    const turn: Promise<void> = result.then(release, release);
    this.turns.set(blockId, turn);
    return result;
  }

  /** Damage that opening the replica or `work` comes upon is reported to the NameNode. */
  async read<T>(
    block: BlockVersion,
    work: (reader: ReplicaReader, replica: Replica) => Promise<T>,
  ): Promise<T> {
    let opened: Replica | undefined;
    try {
      const [reader, replica] = await this.inTurn(block.blockId, async () => {
        opened = { ...this.find(block) };
        return [await this.openReader(opened), opened] as const;
      });
      return await reader.use(() => work(reader, replica));
    } catch (error) {
      if (opened) this.noteFailure(opened, error);
      throw error;
    }
  }

  /** The caller must have the block's turn. */
  openReader(replica: Replica): Promise<ReplicaReader> {
    const { numBytes, state } = replica;
    const tailCrc = state === 'FINALIZED' ? undefined : replica.tailCrc;
    return ReplicaReader.open(this.tools.disk, this.tools.buffers, this.pathsOf(replica), {
      numBytes,
      tailCrc,
    });
  }

  /** A replica that was changed meanwhile, as by a truncate, only seemed damaged. */
  noteFailure(seen: Replica, error: unknown): void {
    const { blockId, generationStamp, numBytes } = seen;
    if (!checksumMismatch.is(error) || this.replicas.get(blockId)?.generationStamp !== generationStamp)
      return;
    this.tools.log.warn(`${blockName(seen)} in ${seen.volume.directory} is damaged: ${messageOf(error)}`);
    this.observer?.damaged({ poolId: this.id, blockId, generationStamp, numBytes });
  }

  /** The caller must have the block's turn. */
  async stopWriter(replica: Replica): Promise<void> {
    const { writer } = replica;
    replica.writer = undefined;
    await writer?.close();
  }

  /** Moves the files for a new stamp or state, durably. The caller must have the block's turn. */
  async transition(replica: Replica, changes: Partial<ReplicaIdentity>, sync = true): Promise<void> {
    const { volume } = replica;
    const from = this.pathsOf(replica);
    const to = this.pathsOf(replica, changes);
    try {
      await volume.move(from, to);
    } catch (error) {
      (replica.failedMoves ??= []).push(to);
      throw error;
    }
    // A finalized name that outlived a power loss would pass off whatever is appended next as complete.
    const folders = replica.state === 'FINALIZED' ? new Set([to.folder, from.folder]) : [to.folder];
    try {
      if (sync) for (const folder of folders) await volume.syncFolder(folder);
    } finally {
      Object.assign(replica, changes);
    }
  }

  remove(
    { blockId, generationStamp }: RemoveCommand,
    { quarantine }: { quarantine: boolean },
  ): Promise<void> {
    return this.inTurn(blockId, async () => {
      const replica = this.replicas.get(blockId);
      if (replica && replica.generationStamp <= generationStamp) await this.discard(replica, quarantine);
      this.observer?.changed(blockId);
    });
  }

  /** The caller must have the block's turn. */
  async discard(replica: Replica, quarantine = false): Promise<void> {
    this.replicas.delete(replica.blockId);
    replica.volume.charge(this.id, -replica.footprint);
    await this.stopWriter(replica);
    if (quarantine) await this.putInQuarantine(replica);
    else await this.removeFiles(replica.blockId, this.pathsOf(replica));
    for (const paths of replica.failedMoves ?? []) await this.removeFiles(replica.blockId, paths);
  }

  /** For files that no replica owns. It never fails: what the disk refuses to remove is tried again. */
  async removeFiles(blockId: number, paths: ReplicaPaths): Promise<void> {
    const owner = this.replicas.get(blockId);
    const inUse = owner ? Object.values(this.pathsOf(owner)) : [];
    try {
      for (const path of [paths.data, paths.meta])
        if (!inUse.includes(path)) await this.tools.disk.remove(path);
    } catch (error) {
      this.tools.log.warn(`Cannot remove ${paths.data} for now`, error);
      this.removeLater(blockId, paths, REMOVAL_RETRY_MS);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.turns.values());
    for (const replica of this.replicas.values()) if (replica.writer) await this.stopWriter(replica);
  }

  private async putInQuarantine(replica: Replica): Promise<void> {
    const { volume } = replica;
    const paths = this.pathsOf(replica);
    const aside = volume.layout(this.id).quarantined(replica);
    try {
      await volume.move(paths, aside);
      for (const path of [aside.data, aside.meta]) this.tools.quarantine.add(path);
    } catch (error) {
      this.tools.log.warn(`Cannot put ${blockName(replica)} into quarantine`, error);
      this.removeLater(replica.blockId, paths, REMOVAL_RETRY_MS);
    }
  }

  private removeLater(blockId: number, paths: ReplicaPaths, delayMs: number): void {
    const retry = (): void => {
      if (!this.isClosed) void this.inTurn(blockId, () => this.removeFiles(blockId, paths));
    };
    this.tools.clock.after(delayMs, retry, { background: true });
  }

  /** Of two replicas with one stamp, one may be the damaged one that the other was brought in to replace. */
  private async isBetter(replica: Replica, rival: Replica): Promise<boolean> {
    if (replica.generationStamp !== rival.generationStamp)
      return replica.generationStamp > rival.generationStamp;
    const intact = async (each: Replica): Promise<number> =>
      (await salvage(this.tools, this.pathsOf(each))).numBytes;
    return (await intact(replica)) > (await intact(rival));
  }

  /** Checksums are never made anew for data that has lost its own. */
  private async setOrphanAside(volume: Volume, path: string): Promise<void> {
    const { disk, log, quarantine } = this.tools;
    const folder = volume.layout(this.id).quarantinedOpen;
    const aside = `${folder}/${basename(path)}`;
    log.warn(`${path} lacks its block or meta file, and goes into quarantine`);
    await volume.makeFolder(folder);
    if (path !== aside) await disk.rename(path, aside);
    quarantine.add(aside);
  }
}
