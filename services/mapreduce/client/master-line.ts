import { connectFailed, timedOut } from '../../common/errors.ts';
import type { FileSystemContext } from '../../common/fs/file-systems.ts';
import { connectTimeout } from '../../common/config/core-settings.ts';
import type { Address } from '../../common/address.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import type { Protocol, Proxy } from '../../common/rpc/protocol.ts';
import { unknownJob } from '../hosts/protocols.ts';

/** A master that is silent for this long may have been replaced, which the ResourceManager will know. */
const PATIENCE_MS = 5000;

export type Ask<P extends Protocol, T> = (peer: Proxy<P>, options: { timeoutMs: number }) => Promise<T>;

/** A connection to a server that may well be gone, or out of this client's reach: a job's master, or history. */
export class MasterLine<P extends Protocol> {
  /** Whether its last call was answered. */
  isUp = false;
  private readonly client: RpcClient;

  constructor(
    context: FileSystemContext,
    readonly address: Address,
    private readonly protocol: P,
  ) {
    const conf = context.conf.with({ [connectTimeout.key]: PATIENCE_MS });
    this.client = new RpcClient({ ...context, conf, address });
  }

  /** Undefined if the job's master is not there. */
  async ask<T>(ask: Ask<P, T>): Promise<T | undefined> {
    try {
      const answer = await ask(this.client.proxy(this.protocol), { timeoutMs: PATIENCE_MS });
      this.isUp = true;
      return answer;
    } catch (error) {
      if (![connectFailed, timedOut, unknownJob].some((kind) => kind.is(error))) throw error;
      this.isUp = false;
      return undefined;
    }
  }

  close(): void {
    this.client.close();
  }
}

export async function askOnce<P extends Protocol, T>(
  context: FileSystemContext,
  address: Address,
  protocol: P,
  ask: Ask<P, T>,
): Promise<T | undefined> {
  const line = new MasterLine(context, address, protocol);
  try {
    return await line.ask(ask);
  } finally {
    line.close();
  }
}
