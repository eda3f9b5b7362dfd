import { formatAddress } from '../../common/address.ts';
import { timedOut } from '../../common/errors.ts';
import { ByteReader } from '../../common/io/byte-reader.ts';
import type { Clock } from '../../common/platform/clock.ts';
import type { Connection } from '../../common/platform/network.ts';
import type { Message } from '../../common/protobuf/index.ts';
import { encodePacket, readPacket, type Packet } from './packet.ts';
import type { Pieces } from './pieces.ts';

const MAX_MESSAGE_BYTES = 1024 * 1024;

/** One connection that speaks DataTransferProtocol. Every wait on the peer has a limit. */
export class Channel {
  private readonly reader: ByteReader;

  constructor(
    readonly connection: Connection,
    private readonly clock: Clock,
    public timeoutMs: number,
  ) {
    this.reader = new ByteReader(connection.stream);
  }

  get isOpen(): boolean {
    const { stream } = this.connection;
    return stream.readable && stream.writable;
  }

  /** Whether the peer is slow to take what was sent. */
  get isBackedUp(): boolean {
    return this.connection.stream.writableNeedDrain;
  }

  /** Does not wait, and does not fail: a broken connection shows in the next read. */
  send(pieces: Pieces, sent?: () => void): void {
    const { stream } = this.connection;
    stream.cork();
    pieces.forEach((piece, index) => stream.write(piece, index === pieces.length - 1 ? sent : undefined));
    stream.uncork();
  }

  sendMessage<In>(type: Message<unknown, In>, value: In): void {
    this.connection.stream.write(type.encodeDelimited(value));
  }

  sendPacket(packet: Packet): void {
    this.send(encodePacket(packet));
  }

  /** Resolves once the peer is taking what was sent, so that the buffers are free again. */
  async sendAndWait(pieces: Pieces): Promise<void> {
    const { stream } = this.connection;
    await this.within(new Promise<void>((resolve) => this.send(pieces, () => resolve())));
    if (!stream.writable) throw stream.errored ?? new Error('The peer closed the connection');
  }

  /** False if the peer closes the connection, or stays silent. */
  hasMore(): Promise<boolean> {
    return this.within(this.reader.hasMore());
  }

  readBytes(length: number): Promise<Buffer> {
    return this.within(this.reader.read(length));
  }

  async readMessage<Out>(type: Message<Out, never>): Promise<Out> {
    return type.decode(await this.within(this.reader.readDelimited(MAX_MESSAGE_BYTES)));
  }

  readPacket(): Promise<Packet> {
    return this.within(readPacket(this.reader));
  }

  /** Lets the peer read a last reply: closing with unread input would reset the connection instead. */
  async discardUntilClosed(): Promise<void> {
    while (await this.hasMore()) this.reader.takePieces(this.reader.buffered);
  }

  close(): void {
    this.connection.stream.destroy();
  }

  private async within<T>(work: Promise<T>): Promise<T> {
    const { clock, timeoutMs, connection } = this;
    let isWaiting = true;
    const expire = (): void => {
      if (!isWaiting) return;
      const peer = formatAddress(connection.remote);
      connection.stream.destroy(timedOut(`No answer from ${peer} within ${timeoutMs} ms`));
    };
    // After this process was itself busy or paused, the answer may be waiting: look before blaming the peer.
    const timer = clock.after(timeoutMs, () => void clock.breathe().then(expire), { background: true });
    try {
      return await work;
    } finally {
      isWaiting = false;
      timer.cancel();
    }
  }
}
