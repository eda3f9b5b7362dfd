import { parseAddress, type Address } from '../address.ts';

/** A configuration key with its default and its type, declared once in its module's `settings.ts`. */
export interface Setting<T> {
  readonly key: string;
  /** As it would be written in XML; it may hold `${variables}`. */
  readonly fallback: string | undefined;
  /** Throws an error that says what was expected. */
  readonly parse: (text: string) => T;
}

interface SettingFactory<T> {
  (key: string, fallback: string | number | boolean): Setting<T>;
  (key: string): Setting<T | undefined>;
}

function settingsOf<T>(parse: (text: string) => T): SettingFactory<T> {
  return (key: string, fallback?: string | number | boolean) => ({
    key,
    fallback: fallback?.toString(),
    parse,
  });
}

function expected(what: string): never {
  throw new Error(`expected ${what}`);
}

const SIZE_PREFIXES = 'kmgtpe';
const MILLISECONDS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

type TimeUnit = keyof typeof MILLISECONDS;

/** Bytes, with an optional binary suffix: `8m` is 8388608. */
export function parseSize(text: string): number {
  const [, digits, prefix] = /^(-?\d+)([kmgtpe])?$/i.exec(text.trim()) ?? expected('a size, such as 64m');
  return Number(digits) * 1024 ** (prefix ? SIZE_PREFIXES.indexOf(prefix.toLowerCase()) + 1 : 0);
}

function parseDuration(text: string, bareUnit: TimeUnit): number {
  const [, amount, unit = bareUnit] =
    /^(-?\d+(?:\.\d+)?)(ms|s|m|h|d)?$/.exec(text.trim().toLowerCase()) ?? expected('a time, such as 30s');
  return Number(amount) * MILLISECONDS[unit as TimeUnit];
}

export const textSetting = settingsOf((text) => text.trim());

/** Keeps white space, as a separator needs. */
export const verbatimSetting = settingsOf((text) => text);

export const sizeSetting = settingsOf(parseSize);

export const addressSetting = settingsOf<Address>(parseAddress);

export const integerSetting = settingsOf((text) =>
  /^[-+]?\d+$/.test(text.trim()) ? Number(text) : expected('a whole number'),
);

/** Takes Java's `0.8f` too. */
export const numberSetting = settingsOf((text) => {
  const value = Number(text.trim().replace(/[fd]$/i, ''));
  return text.trim() !== '' && Number.isFinite(value) ? value : expected('a number');
});

export const booleanSetting = settingsOf((text) => {
  const word = text.trim().toLowerCase();
  return word === 'true' || word === 'false' ? word === 'true' : expected('true or false');
});

/** Comma-separated, without blank items. */
export const listSetting = settingsOf((text) =>
  text
    .split(',')
    .map((item) => item.trim())
    .filter((item) => item !== ''),
);

/** Gives milliseconds. A number with no suffix is in `bareUnit`, which differs from key to key. */
export function durationSetting(key: string, fallback: string | number, bareUnit: TimeUnit): Setting<number> {
  return settingsOf((text) => parseDuration(text, bareUnit))(key, fallback);
}

export function choiceSetting<const Choice extends string>(
  key: string,
  choices: readonly Choice[],
  fallback: NoInfer<Choice>,
): Setting<Choice> {
  const parse = (text: string): Choice =>
    choices.find((choice) => choice.toLowerCase() === text.trim().toLowerCase()) ??
    expected(`one of ${choices.join(', ')}`);
  return { key, fallback, parse };
}
