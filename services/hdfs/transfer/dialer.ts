import { formatAddress, type Address } from '../../common/address.ts';
import { ioError, timedOut } from '../../common/errors.ts';
import type { Timer } from '../../common/platform/clock.ts';
import type { Platform } from '../../common/platform/platform.ts';
import type { Message } from '../../common/protobuf/index.ts';
import { DATA_TRANSFER_VERSION, OpResponse } from '../protocol/data-transfer.ts';
import { Channel } from './channel.ts';

/** Below the four seconds for which a stock DataNode keeps an idle connection. */
const IDLE_LIMIT_MS = 3000;
const CONNECT_LIMIT_MS = 10_000;

export interface Operation<In> {
  readonly op: number;
  readonly type: Message<unknown, In>;
  readonly request: In;
  readonly timeoutMs: number;
}

export interface Answer {
  readonly channel: Channel;
  readonly response: OpResponse;
}

/** Starts operations on DataNodes, over idle connections where it has any. */
export class Dialer {
  private readonly idle = new Map<string, Map<Channel, Timer>>();
  private readonly destinations = new Map<Channel, string>();
  private isClosed = false;

  constructor(private readonly platform: Platform) {}

  /** The caller must `release` or close the channel. */
  async start<In>(address: Address, operation: Operation<In>): Promise<Answer> {
    const used = this.takeIdle(formatAddress(address));
    if (used) {
      try {
        return await ask(used, operation);
      } catch (error) {
        // The node may just have closed the idle connection, so only silence counts against it.
        if (timedOut.is(error)) throw error;
      }
    }
    return ask(await this.connect(address, operation.timeoutMs), operation);
  }

  /** Keeps a channel whose operation ended cleanly. */
  release(channel: Channel): void {
    const destination = this.destinations.get(channel);
    if (destination === undefined) return;
    const channels = this.idle.get(destination) ?? new Map<Channel, Timer>();
    this.idle.set(destination, channels);
    channel.connection.holdProcess(false);
    channels.set(
      channel,
      this.platform.clock.after(IDLE_LIMIT_MS, () => channel.close(), { background: true }),
    );
  }

  /** Also ends the operations that are under way. */
  close(): void {
    this.isClosed = true;
    for (const channel of this.destinations.keys()) channel.close();
  }

  private takeIdle(destination: string): Channel | undefined {
    const channels = this.idle.get(destination);
    for (const [channel, expiry] of channels ?? []) {
      expiry.cancel();
      channels?.delete(channel);
      if (!channel.isOpen) continue;
      channel.connection.holdProcess(true);
      return channel;
    }
    return undefined;
  }

  private async connect(address: Address, timeoutMs: number): Promise<Channel> {
    const { network, clock } = this.platform;
    const connection = await network.connect(address, Math.min(timeoutMs, CONNECT_LIMIT_MS));
    const channel = new Channel(connection, clock, timeoutMs);
    if (this.isClosed) {
      channel.close();
      throw ioError('The client has been closed');
    }
    const destination = formatAddress(address);
    this.destinations.set(channel, destination);
    connection.stream.once('close', () => {
      this.destinations.delete(channel);
      this.idle.get(destination)?.get(channel)?.cancel();
      this.idle.get(destination)?.delete(channel);
    });
    return channel;
  }
}

async function ask<In>(channel: Channel, { op, type, request, timeoutMs }: Operation<In>): Promise<Answer> {
  try {
    channel.timeoutMs = timeoutMs;
    channel.send([Buffer.of(0, DATA_TRANSFER_VERSION, op), type.encodeDelimited(request)]);
    return { channel, response: await channel.readMessage(OpResponse) };
  } catch (error) {
    channel.close();
    throw error;
  }
}

/** Closes the channel of an operation that was refused. */
export function expectSuccess({ channel, response }: Answer): void {
  if (response.status === 'SUCCESS') return;
  channel.close();
  throw ioError(response.message || `The DataNode answered ${response.status}`);
}
