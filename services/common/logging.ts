export interface Logger {
  debug(message: string): void;
  info(message: string): void;
  warn(message: string, cause?: unknown): void;
  error(message: string, cause?: unknown): void;
}

const discard = (): void => undefined;

export const silentLogger: Logger = { debug: discard, info: discard, warn: discard, error: discard };
