import type { DaemonContext } from '../../../common/daemon.ts';
import { toError } from '../../../common/errors.ts';
import type { ValueOf } from '../../../common/protobuf/index.ts';
import type { Call, Handlers, Protocol } from '../../../common/rpc/protocol.ts';
import { Wakeup } from '../../../common/wakeup.ts';
import type { Namesystem } from '../namesystem.ts';
import { callerOf, type Caller } from '../requests/caller.ts';
import { publishedRpcPort } from '../settings.ts';
import type { Checkpoints } from '../storage/checkpoints.ts';
import type { EditLog } from '../storage/edit-log.ts';
import type { Identity } from '../storage/name-storage.ts';

/** How long a call that arrives during start-up waits for the DataNodes, before safe mode refuses it. */
const WARM_UP_WAIT_MS = 10_000;

/** A protocol's handlers, which are also told who is calling. */
export type Service<P extends Protocol> = {
  readonly [Name in keyof P['methods']]: (
    request: ValueOf<P['methods'][Name]['request']>,
    caller: Caller,
    call: Call,
  ) => ReturnType<Handlers<P>[Name]>;
};

type AnyHandler = (request: unknown, caller: Caller, call: Call) => unknown;

/** The shell around the cores: it does their waiting, and their long work in slices. */
export class Runtime {
  /** Notified when DataNodes have reported, and as time passes. */
  readonly news: Wakeup;
  private readonly publishedPort: number | undefined;
  private announced?: ReadonlySet<number>;
  private isWorking = false;
  private isStopped = false;

  constructor(
    readonly context: DaemonContext,
    readonly identity: Identity,
    readonly fs: Namesystem,
    readonly editLog: EditLog,
    readonly checkpoints: Checkpoints,
  ) {
    this.news = new Wakeup(fs.clock);
    this.publishedPort = context.conf.get(publishedRpcPort);
  }

  /**
   * No answer, not even a read's or an error, goes out before the edits that it may reflect are on disk. With
   * `waitsForWarmUp`, calls that arrive just after a restart are held rather than refused.
   */
  handlers<S extends object>(service: S, { waitsForWarmUp = false } = {}): HandlersOf<S> {
    const wrap = (handler: AnyHandler) => async (request: unknown, call: Call) => {
      const { safeMode, access } = this.fs;
      if (waitsForWarmUp && safeMode.isWarmingUp) {
        await this.news.until(() => !safeMode.isWarmingUp, {
          timeoutMs: WARM_UP_WAIT_MS,
          signal: call.signal,
        });
      }
      try {
        const result = handler(request, callerOf(access, call, call.local.port === this.publishedPort), call);
        return result instanceof Promise ? ((await result) as unknown) : result;
      } finally {
        this.startWork();
        await this.editLog.synced();
      }
    };
    const entries = Object.entries(service).map(([name, handler]) => [name, wrap(handler as AnyHandler)]);
    return Object.fromEntries(entries) as HandlersOf<S>;
  }

  /** As `news.notify`, but spares the calls that wait for other blocks, which may be thousands. */
  announce(blockIds: Iterable<number>): void {
    this.announced = new Set(blockIds);
    this.news.notify();
    this.announced = undefined;
  }

  /** Repeats `attempt` as reports of the block come in, until it gives something or the time is up. */
  async persist<T>(
    block: { blockId: number } | undefined,
    attempt: () => T,
    timeoutMs: number,
    { signal }: Call,
  ): Promise<T> {
    let outcome: { value: T } | { error: Error } = { value: attempt() };
    if (outcome.value) return outcome.value;
    const tryAgain = (): boolean => {
      if (block && this.announced?.has(block.blockId) === false) return false;
      try {
        outcome = { value: attempt() };
        return Boolean(outcome.value);
      } catch (error) {
        outcome = { error: toError(error) };
        return true;
      }
    };
    await this.news.until(tryAgain, { timeoutMs, signal });
    return unwrap(outcome);
  }

  /** Has any work that the cores have queued done in the background. */
  startWork(): void {
    if (this.isWorking || !this.hasWork) return;
    this.isWorking = true;
    this.work().catch((cause: unknown) => this.context.halt(toError(cause)));
  }

  stop(): void {
    this.isStopped = true;
  }

  private get hasWork(): boolean {
    return !this.isStopped && (this.fs.tree.hasGarbage || this.fs.redundancy.hasWork);
  }

  private async work(): Promise<void> {
    const { tree, redundancy, clock } = this.fs;
    for (await clock.breathe(); this.hasWork; await clock.breathe()) {
      if (tree.hasGarbage) tree.sweep();
      if (redundancy.hasWork) redundancy.work();
      this.news.notify();
    }
    this.isWorking = false;
  }
}

type HandlersOf<S> = {
  readonly [Name in keyof S]: S[Name] extends (request: infer Request, ...rest: never[]) => infer Result
    ? (request: Request, call: Call) => Promise<Awaited<Result>>
    : never;
};

function unwrap<T>(outcome: { value: T } | { error: Error }): T {
  if ('error' in outcome) throw outcome.error;
  return outcome.value;
}
