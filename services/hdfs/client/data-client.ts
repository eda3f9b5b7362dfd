import { finished } from 'node:stream/promises';
import { illegalArgument, ioError } from '../../common/errors.ts';
import type { CreateOptions, FileChecksum, FileWriter, ReadOptions } from '../../common/fs/file-system.ts';
import type { FileSystemContext } from '../../common/fs/file-systems.ts';
import { CreateFlag, type ServerDefaults } from '../protocol/file-messages.ts';
import * as settings from '../settings.ts';
import { Checksums } from '../transfer/checksums.ts';
import { fileChecksum } from './file-checksum.ts';
import { FileReader } from './file-reader.ts';
import { HdfsFileWriter } from './file-writer.ts';
import type { NameNodeConnection } from './namenode-connection.ts';
import { OpenFile } from './open-file.ts';
import { ReadableFile } from './readable-file.ts';
import { Session } from './session.ts';
import { checksumType } from './settings.ts';

type Layout = Pick<ServerDefaults, 'blockSize' | 'replication'>;

/** The part of the client that talks to DataNodes. Paths are absolute. */
export class DataClient {
  private readonly session: Session;
  private readonly checksums: Checksums;
  private readonly clientId: string;
  private namesGiven = 0;
  private defaultLayout: Layout | undefined;
  private readonly streams = new Set<FileReader | HdfsFileWriter>();

  constructor(connection: NameNodeConnection, context: FileSystemContext) {
    const { conf, platform } = context;
    this.session = new Session(connection, context);
    this.checksums = new Checksums(conf.get(checksumType), conf.get(settings.bytesPerChecksum));
    this.clientId = platform.random.bytes(8).toString('hex');
  }

  /** Each file has a lease of its own, so that an abandoned file's lease expires while others are renewed. */
  newClientName(): string {
    return `DFSClient_${this.clientId}_${++this.namesGiven}`;
  }

  async open(path: string, options: ReadOptions): Promise<FileReader> {
    const { offset = 0, length = Infinity, verifyChecksum = true } = options;
    if (!Number.isInteger(offset) || offset < 0 || !(length >= 0)) {
      throw illegalArgument(`Cannot read ${length} bytes at offset ${offset} of ${path}`);
    }
    const file = await ReadableFile.open(this.session, path, offset, length);
    const request = {
      clientName: this.clientId,
      verify: verifyChecksum,
      start: offset,
      end: offset + length,
    };
    return this.track(new FileReader(this.session, file, request));
  }

  async checksum(path: string): Promise<FileChecksum> {
    return fileChecksum(this.session, await ReadableFile.open(this.session, path));
  }

  async create(path: string, options: CreateOptions & { permission: number }): Promise<FileWriter> {
    const defaults = (this.defaultLayout ??= await this.findDefaultLayout());
    const { blockSize = defaults.blockSize, replication = defaults.replication } = options;
    const { bytesPerChecksum } = this.checksums;
    if (blockSize % bytesPerChecksum !== 0) {
      throw illegalArgument(
        `Invalid values: dfs.bytes-per-checksum (=${bytesPerChecksum}) must divide block size (=${blockSize}).`,
      );
    }
    const clientName = this.newClientName();
    const { status } = await this.session.namenode.create({
      path,
      clientName,
      permission: { mode: options.permission },
      flags: CreateFlag.create | (options.overwrite ? CreateFlag.overwrite : 0),
      createParent: options.createParent ?? true,
      replication,
      blockSize,
    });
    const file = new OpenFile(this.session, { path, clientName, fileId: status?.fileId ?? 0 });
    return this.track(new HdfsFileWriter(this.session, file, this.checksums, blockSize));
  }

  async append(path: string, newBlock: boolean): Promise<FileWriter> {
    const { namenode } = this.session;
    const clientName = this.newClientName();
    const flags = CreateFlag.append | (newBlock ? CreateFlag.newBlock : 0);
    const { status, block } = await namenode.append({ path, clientName, flags });
    if (!status) throw ioError(`The NameNode gave no status for ${path}`);
    const file = new OpenFile(this.session, { path, clientName, fileId: status.fileId });
    // A stock NameNode names the last block even when a new one is to follow it.
    const start = { previous: block?.block, reopened: newBlock ? undefined : block };
    return this.track(new HdfsFileWriter(this.session, file, this.checksums, status.blockSize, start));
  }

  async close(): Promise<void> {
    const ending = [...this.streams].filter((stream) => 'writableEnded' in stream && stream.writableEnded);
    await Promise.allSettled(ending.map((writer) => finished(writer)));
    for (const stream of this.streams) stream.destroy();
    this.session.dialer.close();
  }

  private track<Stream extends FileReader | HdfsFileWriter>(stream: Stream): Stream {
    this.streams.add(stream);
    stream.once('close', () => this.streams.delete(stream));
    return stream;
  }

  /** The client's own settings win; for those that it lacks, the cluster's apply. */
  private async findDefaultLayout(): Promise<Layout> {
    const { conf } = this.session.context;
    const { defaults } = await this.session.namenode.getServerDefaults({});
    return {
      blockSize: conf.has(settings.blockSize) ? conf.get(settings.blockSize) : defaults.blockSize,
      replication: conf.has(settings.replication) ? conf.get(settings.replication) : defaults.replication,
    };
  }
}
