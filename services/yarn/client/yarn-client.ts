import type { FileSystemContext } from '../../common/fs/file-systems.ts';
import { sleep } from '../../common/platform/clock.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import type { Proxy } from '../../common/rpc/protocol.ts';
import {
  ApplicationClientProtocol,
  applicationNotFound,
  type ApplicationReport,
  type ApplicationState,
} from '../protocol/index.ts';
import { resourceManagerAddress, resourceManagerWait } from '../settings.ts';

const FIRST_CONTACT_MS = 2000;
const POLL_MS = 100;

/** Talks to a ResourceManager, Tusker's or Apache's. Calls ride out its restart. */
export class YarnClient {
  readonly rpc: Proxy<typeof ApplicationClientProtocol>;
  private readonly client: RpcClient;

  constructor(private readonly context: FileSystemContext) {
    this.client = new RpcClient({
      ...context,
      address: context.conf.get(resourceManagerAddress),
      retryForMs: context.conf.get(resourceManagerWait),
      firstContactRetryForMs: FIRST_CONTACT_MS,
      peerName: 'the ResourceManager',
    });
    this.rpc = this.client.proxy(ApplicationClientProtocol);
  }

  async report(id: string): Promise<ApplicationReport> {
    return (await this.rpc.getApplicationReport({ id })).report;
  }

  /** Undefined for an application that the ResourceManager never had, or has forgotten. */
  find(id: string): Promise<ApplicationReport | undefined> {
    return this.report(id).catch((error: unknown) => {
      if (!applicationNotFound.is(error)) throw error;
      return undefined;
    });
  }

  /** For a loop that follows an application: returns when it leaves the state `known`, or within a second. */
  async nextReport(id: string, known: ApplicationState, signal?: AbortSignal): Promise<ApplicationReport> {
    const { report } = await this.rpc.getApplicationReport({ id, awaitChangeFrom: known }, { signal });
    // Apache's answers at once, whatever the state.
    if (report.state === known) await sleep(this.context.platform.clock, POLL_MS, signal);
    return report;
  }

  async kill(id: string, diagnostics?: string): Promise<void> {
    while (!(await this.rpc.forceKillApplication({ id, diagnostics })).isComplete) {
      await sleep(this.context.platform.clock, POLL_MS);
    }
  }

  close(): void {
    this.client.close();
  }
}
