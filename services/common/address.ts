import { illegalArgument } from './errors.ts';

export interface Address {
  readonly host: string;
  readonly port: number;
}

export function parseAddress(text: string): Address {
  const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(text.trim()) ?? [];
  if (port === undefined || Number(port) > 65535) {
    throw illegalArgument(`"${text}" is not a host:port address`);
  }
  return { host, port: Number(port) };
}

export function formatAddress({ host, port }: Address): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
