/** Numbers, modes, times and tables as Hadoop's tools print them, since scripts parse that output. */

const PREFIXES = ' KMGTPE';

/** `1.5 K`, `128 M`, or with a unit and two decimals, `1.50 KB`. Exact multiples have no decimals. */
export function humanSize(bytes: number, unit = '', decimals = 1): string {
  if (bytes < 0) return `-${humanSize(-bytes, unit, decimals)}`;
  if (bytes < 1024) return `${bytes} ${unit}`.trimEnd();
  let power = 1;
  while (Number((bytes / 1024 ** power).toFixed(decimals)) >= 1024) power++;
  const scaled = bytes / 1024 ** power;
  return `${Number.isInteger(scaled) ? scaled : scaled.toFixed(decimals)} ${PREFIXES[power]}${unit}`;
}

/** `rwxr-xr-x` */
export function symbolicMode(mode: number): string {
  let text = '';
  for (let bit = 8; bit >= 0; bit--) text += mode & (1 << bit) ? 'xwr'[bit % 3] : '-';
  return mode & 0o1000 ? text.slice(0, -1) + (mode & 1 ? 't' : 'T') : text;
}

export function percent(fraction: number, decimals: number): string {
  return `${(fraction * 100).toFixed(decimals)}%`;
}

/** `yyyy-MM-dd HH:mm:ss` */
export function utcTime(epochMs: number): string {
  return new Date(epochMs).toISOString().slice(0, 19).replace('T', ' ');
}

export function localTime(epochMs: number): string {
  return utcTime(epochMs - new Date(epochMs).getTimezoneOffset() * 60_000);
}

/** As Java prints a Date: `Mon Jan 04 18:36:00 UTC 2027`. */
export function javaDate(epochMs: number): string {
  const date = new Date(epochMs);
  const [weekday, month, day, year, time] = date.toString().split(' ');
  const zone = date.toLocaleTimeString('en-US', { timeZoneName: 'short' }).split(/\s/).pop();
  return `${weekday} ${month} ${day} ${time} ${zone} ${year}`;
}

/** Columns two spaces apart. */
export function table(rows: readonly string[][], rightAligned: readonly number[] = []): string[] {
  const widths = rows.reduce<number[]>(
    (widest, row) => row.map((cell, column) => Math.max(cell.length, widest[column] ?? 0)),
    [],
  );
  const fit = (cell: string, column: number): string => {
    if (rightAligned.includes(column)) return cell.padStart(widths[column]);
    return column === widths.length - 1 ? cell : cell.padEnd(widths[column]);
  };
  return rows.map((row) => row.map(fit).join('  '));
}
