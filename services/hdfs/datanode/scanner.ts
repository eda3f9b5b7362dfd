import { checksumMismatch, messageOf } from '../../common/errors.ts';
import { Wakeup } from '../../common/wakeup.ts';
import { blockName } from '../protocol/blocks.ts';
import { replicaNotFound } from '../protocol/errors.ts';
import type { NodeParts } from './node-parts.ts';
import { scanPeriod, scanRate } from './settings.ts';

/** Soon enough that a node which restarts every day is still scanned. */
const FIRST_SCAN_DELAY_MS = 10 * 60_000;

/** Opening a replica costs the disk about as much as reading this much. */
const SMALLEST_CHARGE_BYTES = 64 * 1024;

export interface ScanResult {
  scanned: number;
  damaged: number;
}

/** Finds damage in replicas that nobody reads. The pool reports what it finds to the NameNode. */
export class Scanner {
  private readonly pauses: Wakeup;

  constructor(private readonly node: NodeParts) {
    this.pauses = new Wakeup(node.platform.clock);
  }

  /** Until the DataNode stops. As in Hadoop, a period or a rate that is not positive turns this off. */
  async scanPeriodically(): Promise<void> {
    const { conf, platform, log, stopping } = this.node;
    const periodMs = scanPeriod(conf);
    const bytesPerSecond = conf.get(scanRate);
    if (periodMs <= 0 || bytesPerSecond <= 0) return;
    await this.pause(Math.min(periodMs, FIRST_SCAN_DELAY_MS));
    while (!stopping.aborted) {
      const startedAt = platform.clock.now();
      const { scanned, damaged } = await this.scan(bytesPerSecond);
      log.info(`Scanned ${scanned} replicas, of which ${damaged} are damaged`);
      await this.pause(startedAt + periodMs - platform.clock.now());
    }
  }

  async scan(bytesPerSecond = Infinity): Promise<ScanResult> {
    const { storage, log, stopping } = this.node;
    const result = { scanned: 0, damaged: 0 };
    for (const pool of storage.pools.values()) {
      for (const replica of pool.all()) {
        if (stopping.aborted) return result;
        if (replica.state !== 'FINALIZED') continue;
        result.scanned++;
        try {
          await pool.read(replica, async (reader) => {
            for await (const { data } of reader.spans(0, reader.numBytes, { verify: true })) {
              await this.pause((1000 * Math.max(data.length, SMALLEST_CHARGE_BYTES)) / bytesPerSecond);
              if (stopping.aborted) return;
            }
            await reader.checkNothingFollows();
          });
        } catch (error) {
          if (checksumMismatch.is(error)) result.damaged++;
          else if (!replicaNotFound.is(error))
            log.warn(`Cannot scan ${blockName(replica)}: ${messageOf(error)}`);
        }
      }
    }
    return result;
  }

  private async pause(timeoutMs: number): Promise<void> {
    if (timeoutMs > 0) await this.pauses.until(() => false, { timeoutMs, signal: this.node.stopping });
  }
}
