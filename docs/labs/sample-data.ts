// Data that several labs share. It is computed, so a check can work out the right result afresh.

export const MIB = 2 ** 20;

export const asText = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');

/** `key, tab, count` for each distinct key, as a counting job writes them. */
export function tally(keys: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].map(([key, count]) => `${key}\t${count}`);
}

/** Looks random, from 0 up to `limit`, and is the same every time. */
export function scatter(index: number, limit: number): number {
  const mixed = Math.imul(index + 1, 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8) % limit;
}

/** A web server's log of about 2.5 MiB. A line is a client, a page, a status and a size. */
export function accessLog(): string[] {
  return Array.from({ length: 73_000 }, (_, index) => {
    const section = ['docs', 'docs', 'shop'][scatter(index, 3)];
    const page = `/${section}/${scatter(index, 1 + scatter(index + 1, 200))}.html`;
    const status = scatter(index + 2, 20) === 0 ? 404 : 200;
    return `192.0.2.${scatter(index + 3, 250)} ${page} ${status} ${scatter(index + 4, 50_000)}`;
  });
}

export const hitsPerPage = (log: readonly string[]): string[] => tally(log.map((line) => line.split(' ')[1]));
