import { messageOf } from '../../common/errors.ts';
import { sleep, type Clock } from '../../common/platform/clock.ts';
import type { Message, WatchKey } from '../views.ts';

const PERIOD_MS = 500;
/** After a slow reading it rests this many times as long, so that watching never loads a daemon much. */
const REST_FACTOR = 5;
const LONGEST_REST_MS = 5000;

export interface Source {
  read(): Promise<unknown>;
  close(): Promise<void>;
}

/** Reads one thing again and again, however many pages watch it, until it is stopped. */
export class Feed {
  /** The latest message, as JSON. It keeps its identity for as long as its text stays the same. */
  latest: { readonly json: string } | undefined;
  readonly watchers = new Set<() => void>();
  private readonly stopping = new AbortController();

  constructor(key: WatchKey, source: Source, clock: Clock) {
    void this.run(key, source, clock).finally(() => source.close());
  }

  stop(): void {
    this.stopping.abort();
  }

  private publish(json: string): void {
    if (json !== this.latest?.json) this.latest = { json };
  }

  private async run(key: WatchKey, source: Source, clock: Clock): Promise<void> {
    const { signal } = this.stopping;
    let lastView: unknown;
    while (!signal.aborted) {
      const startedAt = clock.now();
      const message = await source.read().then<Message, Message>(
        (view) => ({ key, view }),
        (error: unknown) => ({ key, problem: messageOf(error) }),
      );
      const view = 'view' in message ? message.view : undefined;
      // A source gives the same object for what has ended, which may be megabytes.
      if (view === undefined || view !== lastView) this.publish(JSON.stringify(message));
      lastView = view;
      for (const notify of this.watchers) notify();
      const restMs = Math.min(LONGEST_REST_MS, REST_FACTOR * (clock.now() - startedAt));
      await sleep(clock, Math.max(PERIOD_MS, restMs), signal).catch(() => undefined);
    }
  }
}
