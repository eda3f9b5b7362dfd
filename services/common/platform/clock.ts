import { toError } from '../errors.ts';

export interface Timer {
  cancel(): void;
}

export interface TimerOptions {
  /** A background timer does not keep the process alive. */
  readonly background?: boolean;
}

export interface Clock {
  /** Monotonic milliseconds. Every timeout and expiry uses this. */
  now(): number;
  /** Milliseconds since 1970, for timestamps that people read. It can jump. */
  wallTime(): number;
  after(delayMs: number, action: () => void, options?: TimerOptions): Timer;
  /** Lets waiting I/O run: call it between the slices of a long computation. */
  breathe(): Promise<void>;
}

const LONGEST_NODE_TIMEOUT_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => performance.now(),
  wallTime: () => Date.now(),
  after(delayMs, action, options) {
    const timeout = setTimeout(action, Math.min(delayMs, LONGEST_NODE_TIMEOUT_MS));
    if (options?.background) timeout.unref();
    return { cancel: () => clearTimeout(timeout) };
  },
  breathe: () => new Promise((resolve) => setImmediate(resolve)),
};

export function every(clock: Clock, periodMs: number, action: () => void, options?: TimerOptions): Timer {
  const tick = (): void => {
    timer = clock.after(periodMs, tick, options);
    action();
  };
  let timer = clock.after(periodMs, tick, options);
  return { cancel: () => timer.cancel() };
}

/** Rejects with the signal's reason if it aborts first. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      timer.cancel();
      reject(toError(signal?.reason));
    };
    const timer = clock.after(delayMs, () => {
      signal?.removeEventListener('abort', abort);
      resolve();
    });
    signal?.addEventListener('abort', abort, { once: true });
  });
}

/** Rejects with `lateError()` once the limit passes. The work itself is not stopped. */
export function withDeadline<T>(
  clock: Clock,
  limitMs: number,
  work: Promise<T>,
  lateError: () => Error,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = clock.after(limitMs, () => reject(lateError()));
    work.finally(() => timer.cancel()).then(resolve, reject);
  });
}
