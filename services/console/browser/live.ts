import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { Message, Topic, Topics, Update, WatchKey } from '../views.ts';

const RETRY_MS = 1000;
const SILENCE_MS = 5000;

type Watcher = (update: Update) => void;

/** The line to the daemon that served the page. A hidden tab watches nothing. */
export class Connection {
  isGone = false;
  private clockOffset = 0;
  private socket = this.connect();
  private heardAt = performance.now();
  private readonly watchers = new Map<Watcher, WatchKey>();
  private readonly latest = new Map<WatchKey, Update>();

  constructor() {
    document.addEventListener('visibilitychange', () => this.declare());
  }

  /** By the daemon's clock. */
  get now(): number {
    return Date.now() + this.clockOffset;
  }

  get isSilent(): boolean {
    return performance.now() - this.heardAt > SILENCE_MS;
  }

  /** Gives the way to stop. */
  watch(key: WatchKey, watcher: Watcher): () => void {
    const known = this.latest.get(key);
    if (known) watcher(known);
    this.watchers.set(watcher, key);
    this.declare();
    return () => {
      this.watchers.delete(watcher);
      if (![...this.watchers.values()].includes(key)) this.latest.delete(key);
      this.declare();
    };
  }

  private connect(): WebSocket {
    const socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/live`);
    socket.onopen = () => this.declare();
    socket.onmessage = ({ data }: MessageEvent<string>) => this.receive(JSON.parse(data) as Message);
    socket.onclose = () => {
      this.isGone = true;
      setTimeout(() => (this.socket = this.connect()), RETRY_MS);
    };
    return socket;
  }

  private receive(message: Message): void {
    this.isGone = false;
    this.heardAt = performance.now();
    if ('beat' in message) {
      const offset = message.beat - Date.now();
      // Smaller differences are the network's, and would make the charts tremble.
      if (Math.abs(offset - this.clockOffset) > 500) this.clockOffset = offset;
      return;
    }
    for (const [watcher, key] of this.watchers) {
      if (key !== message.key) continue;
      this.latest.set(key, message);
      watcher(message);
    }
  }

  private declare(): void {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    this.socket.send(JSON.stringify(document.hidden ? [] : [...new Set(this.watchers.values())]));
  }
}

export const ConnectionContext = createContext<Connection>(undefined as never);

/** The last view outlasts a problem, and stands in until a changed request is answered. */
export interface Watched<View> {
  readonly view?: View;
  readonly problem?: string;
}

export function useTopic<T extends Topic>(
  topic: T,
  request: Topics[T]['request'],
): Watched<Topics[T]['view']> {
  const connection = useContext(ConnectionContext);
  const [watched, setWatched] = useState<Watched<unknown>>({});
  const key = JSON.stringify([topic, request]);
  useEffect(
    () =>
      connection.watch(key, (update) =>
        setWatched(({ view }) => ('view' in update ? update : { view, problem: update.problem })),
      ),
    [key],
  );
  return watched as Watched<Topics[T]['view']>;
}

/** Redraws its component as time passes. */
export function useNow(periodMs = 1000): number {
  const connection = useContext(ConnectionContext);
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), periodMs);
    return () => clearInterval(timer);
  }, [periodMs]);
  return connection.now;
}
