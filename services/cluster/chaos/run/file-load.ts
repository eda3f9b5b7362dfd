/** Writes, appends, renames, deletes and reads files, and remembers what HDFS acknowledged. */
import { createCipheriv } from 'node:crypto';
import { finished } from 'node:stream/promises';
import { fileNotFound } from '../../../common/errors.ts';
import type { FileWriter } from '../../../common/fs/file-system.ts';
import { readWhole } from '../../../common/fs/whole-file.ts';
import { randomInt, type Random } from '../../../common/platform/random.ts';
import type { DistributedFileSystem } from '../../../hdfs/client/distributed-file-system.ts';
import { until } from '../waits.ts';

export const BLOCK_SIZE = 1024 * 1024;

const MAX_PIECE_BYTES = 400_000;
const MAX_PIECES = 4;
const MAX_FILES = 24;
const MAX_FILE_BYTES = 3 * BLOCK_SIZE;
const LEASE_RECOVERY_LIMIT_MS = 120_000;

/** A call that fails may still have acted, so this is a range of what HDFS may rightly hold. */
interface Expectation {
  readonly key: Buffer;
  /** The file has exactly one of these; after a failed rename there are two. */
  paths: string[];
  mayBeAbsent: boolean;
  acknowledged: number;
  sent: number;
}

function contentsOf({ key }: Expectation, length: number): Buffer {
  return createCipheriv('aes-128-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(length));
}

function differenceOf(file: Expectation, path: string, found: Buffer): string[] {
  if (found.length < file.acknowledged || found.length > file.sent)
    return [
      `${path} has ${found.length} bytes; ${file.acknowledged} were acknowledged and ${file.sent} sent`,
    ];
  return found.equals(contentsOf(file, found.length))
    ? []
    : [`${path} holds bytes that were never written to it`];
}

export class FileLoad {
  /** Reads that gave wrong bytes in place of an error. */
  readonly wrongReads: string[] = [];
  private readonly files = new Set<Expectation>();
  /** Closed, and in nobody's hands. A file on which a change has failed is left alone until the end. */
  private readonly idle: Expectation[] = [];
  private nameCount = 0;

  constructor(
    private readonly fs: DistributedFileSystem,
    private readonly directory: string,
    private readonly random: Random,
  ) {}

  /** One operation, chosen at random. Several may be under way. */
  async step(): Promise<void> {
    const { random, idle } = this;
    if (randomInt(random, MAX_FILES) >= idle.length) return void (await this.create());
    const [file] = idle.splice(randomInt(random, idle.length), 1);
    const choice = random.next();
    if (choice < 0.2 || file.sent > MAX_FILE_BYTES) return this.delete(file);
    if (choice < 0.6) return this.read(file).finally(() => idle.push(file));
    await (choice < 0.8 ? this.rename(file) : this.write(file, await this.fs.append(file.paths[0])));
    idle.push(file);
  }

  /** Gives the path of a new file. A pinned one is never changed again. */
  async create({ pinned = false } = {}): Promise<string> {
    const path = this.newPath();
    const file = { key: this.random.bytes(16), paths: [path], mayBeAbsent: true, acknowledged: 0, sent: 0 };
    this.files.add(file);
    const writer = await this.fs.create(path, { blockSize: BLOCK_SIZE });
    file.mayBeAbsent = false;
    await this.write(file, writer);
    if (!pinned) this.idle.push(file);
    return path;
  }

  /** For when the faults and the steps have ended. Compares every name and every byte. */
  async audit(): Promise<{ problems: string[]; fileCount: number; byteCount: number }> {
    const unexplained = new Set((await this.fs.list(this.directory)).map(({ path }) => path));
    const result = { problems: [] as string[], fileCount: 0, byteCount: 0 };
    for (const file of this.files) {
      const paths = file.paths.filter((path) => unexplained.delete(path));
      if (paths.length > 1) result.problems.push(`A rename left both ${paths.join(' and ')}`);
      if (paths.length === 0 && !file.mayBeAbsent) result.problems.push(`${file.paths[0]} is gone`);
      for (const path of paths) {
        await until(LEASE_RECOVERY_LIMIT_MS, () => this.checkClosed(path));
        const found = await readWhole(this.fs, path);
        result.problems.push(...differenceOf(file, path, found));
        result.fileCount++;
        result.byteCount += found.length;
      }
    }
    result.problems.push(...[...unexplained].map((path) => `${path} is back after a delete or a rename`));
    return result;
  }

  private async write(file: Expectation, writer: FileWriter): Promise<void> {
    const flushAndClose = async (): Promise<void> => {
      for (let pieces = 1 + randomInt(this.random, MAX_PIECES); pieces > 0; pieces--) {
        const offset = file.sent;
        file.sent += 1 + randomInt(this.random, MAX_PIECE_BYTES);
        writer.write(contentsOf(file, file.sent).subarray(offset));
        if (this.random.next() < 0.5) continue;
        await (this.random.next() < 0.5 ? writer.hflush() : writer.hsync());
        file.acknowledged = file.sent;
      }
      writer.end();
    };
    await Promise.all([finished(writer), flushAndClose()]);
    file.acknowledged = file.sent;
  }

  private async read(file: Expectation): Promise<void> {
    const [path] = file.paths;
    try {
      this.wrongReads.push(...differenceOf(file, path, await readWhole(this.fs, path)));
    } catch (error) {
      if (fileNotFound.is(error)) this.wrongReads.push(`${path} was not found`);
      throw error;
    }
  }

  private async rename(file: Expectation): Promise<void> {
    const [from, to] = [file.paths[0], this.newPath()];
    file.paths = [from, to];
    await this.fs.rename(from, to);
    file.paths = [to];
  }

  private async delete(file: Expectation): Promise<void> {
    file.mayBeAbsent = true;
    if (!(await this.fs.delete(file.paths[0])))
      this.wrongReads.push(`${file.paths[0]} was not there to delete`);
    this.files.delete(file);
  }

  private async checkClosed(path: string): Promise<void> {
    if ((await this.fs.namenode.isFileClosed({ path })).result) return;
    await this.fs.namenode.recoverLease({ path, clientName: 'tusker-chaos' });
    throw new Error(`${path} is still open`);
  }

  private newPath(): string {
    return `${this.directory}/file-${++this.nameCount}`;
  }
}
