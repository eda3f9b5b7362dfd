import { WebSocketServer, type WebSocket } from 'ws';
import { z } from 'zod';
import type { UpgradeListener } from '../../common/http/web-server.ts';
import { every, type Clock } from '../../common/platform/clock.ts';
import type { Message, WatchKey } from '../views.ts';
import { Feed, type Source } from './feed.ts';

const BEAT_MS = 1000;
const MAX_MESSAGE_BYTES = 128 * 1024;
/** A page that is this far behind skips updates until it has caught up. */
const MAX_BACKLOG_BYTES = 2 ** 20;
const POLICY_VIOLATION = 1008;

const WatchList = z.array(z.string()).max(8);

/** The WebSocket. Something is read only while a page watches it, and is sent only when it has changed. */
export class Live {
  private readonly feeds = new Map<WatchKey, Feed>();
  private readonly server = new WebSocketServer({
    noServer: true,
    path: '/live',
    maxPayload: MAX_MESSAGE_BYTES,
  });

  constructor(
    private readonly clock: Clock,
    private readonly openSource: (key: WatchKey) => Source,
  ) {}

  readonly upgrade: UpgradeListener = (request, socket, head) =>
    this.server.handleUpgrade(request, socket, head, (page) => this.serve(page));

  private serve(page: WebSocket): void {
    const watched = new Map<WatchKey, () => void>();
    const watchOnly = (keys: readonly WatchKey[]): void => {
      for (const [key, stop] of watched) if (!keys.includes(key) && watched.delete(key)) stop();
      for (const key of keys) if (!watched.has(key)) watched.set(key, this.watch(key, page));
    };
    const beat = (): void => {
      if (page.bufferedAmount === 0)
        page.send(JSON.stringify({ beat: this.clock.wallTime() } satisfies Message));
    };
    const beats = every(this.clock, BEAT_MS, beat);
    beat();
    page.on('error', () => page.terminate());
    page.on('message', (data: Buffer) => {
      try {
        watchOnly(WatchList.parse(JSON.parse(data.toString())));
      } catch {
        page.close(POLICY_VIOLATION, 'Expected a list of at most 8 keys');
      }
    });
    page.on('close', () => {
      beats.cancel();
      watchOnly([]);
    });
  }

  /** Gives the way to stop. */
  private watch(key: WatchKey, page: WebSocket): () => void {
    const feed = this.feeds.get(key) ?? new Feed(key, this.openSource(key), this.clock);
    let sent: Feed['latest'];
    const send = (): void => {
      if (!feed.latest || feed.latest === sent || page.bufferedAmount > MAX_BACKLOG_BYTES) return;
      sent = feed.latest;
      page.send(sent.json);
    };
    this.feeds.set(key, feed);
    feed.watchers.add(send);
    send();
    return () => {
      feed.watchers.delete(send);
      if (feed.watchers.size > 0) return;
      feed.stop();
      this.feeds.delete(key);
    };
  }
}
