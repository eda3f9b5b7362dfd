/** Words and figures in the page's language. */

const language = (): string => document.documentElement.lang;

/** Each text is written where it is used, in both languages, so that neither can be missing. */
export const t = (english: string, chinese: string): string => (language() === 'en' ? english : chinese);

export const number = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 1 });

/** As in 1.5M. */
export const compact = (value: number): string =>
  value.toLocaleString(language(), { notation: 'compact', maximumFractionDigits: 2 });

/** In English, as in "1 block" and "2 blocks". */
export const count = (value: number, noun: string, plural = `${noun}s`): string =>
  `${number(value)} ${value === 1 ? noun : plural}`;

export const percent = (fraction: number): string => `${Math.floor(100 * fraction + 1e-4)}%`;

export function bytes(value: number): string {
  const units = ['B', 'KB', 'MB', 'GB', 'TB', 'PB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, value)) / 10));
  return `${number(value / 1024 ** power)} ${units[power]}`;
}

export const megabytes = (value: number): string => bytes(value * 2 ** 20);

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ${t('ms', '毫秒')}`;
  if (ms < 120_000) return `${number(ms / 1000)} ${t('s', '秒')}`;
  if (ms < 7_200_000) return `${number(ms / 60_000)} ${t('min', '分钟')}`;
  return `${number(ms / 3_600_000)} ${t('h', '小时')}`;
}

/** For a figure that is redrawn as time passes. */
export const wholeDuration = (ms: number): string =>
  duration(Math.max(1, Math.round(ms / 1000)) * 1000).replace(/\.\d/, '');

export const ago = (ms: number): string => t(`${wholeDuration(ms)} ago`, `${wholeDuration(ms)}前`);

export const clockTime = (time: number): string => new Date(time).toLocaleTimeString('en-GB');

/** As `hadoop fs -ls` prints it. */
export const dateTime = (time: number): string => new Date(time).toLocaleString('sv').slice(0, 16);

/** A failure's first line says which task failed, and its second says why. */
export const gist = (text: string): string => text.trim().split('\n', 2).join(' ').slice(0, 300);

export const byName = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });
