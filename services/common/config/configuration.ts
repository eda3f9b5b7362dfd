import { homedir, hostname } from 'node:os';
import { illegalArgument, messageOf } from '../errors.ts';
import { loginName } from '../user.ts';
import { currentKey } from './old-keys.ts';
import type { Setting } from './setting.ts';
import { storageRoot } from './core-settings.ts';

export type ConfigurationValues = Readonly<Record<string, string | number | boolean>>;

const MAX_VARIABLE_DEPTH = 20;

function builtInVariable(name: string): string | undefined {
  const [, variable, fallback] = /^env\.(\w+)(?::?-(.*))?$/.exec(name) ?? [];
  if (variable) return process.env[variable] || fallback;
  if (name === 'user.name') return loginName();
  if (name === 'user.home') return homedir();
  if (name === 'host.name') return hostname();
  return name === storageRoot.key ? storageRoot.fallback : undefined;
}

/** Hadoop's key-value configuration, with its old key names, `${variables}` and final keys. */
export class Configuration {
  private readonly values = new Map<string, string>();
  private readonly finalKeys = new Set<string>();

  constructor(values: ConfigurationValues = {}) {
    for (const [key, value] of Object.entries(values)) this.set(key, value);
  }

  /** A setting gives its typed value or its default; a bare key gives its text, if it has any. */
  get<T>(setting: Setting<T>): T;
  get(key: string): string | undefined;
  get<T>(setting: Setting<T> | string): T | string | undefined {
    if (typeof setting === 'string') {
      const written = this.values.get(currentKey(setting));
      return written && this.expand(written);
    }
    const written = this.values.get(currentKey(setting.key)) ?? setting.fallback;
    if (written === undefined) return undefined;
    const text = this.expand(written);
    try {
      return setting.parse(text);
    } catch (cause) {
      throw illegalArgument(`Bad value "${text}" for ${setting.key}: ${messageOf(cause)}`, { cause });
    }
  }

  has(setting: Setting<unknown> | string): boolean {
    return this.values.has(keyOf(setting));
  }

  set(setting: Setting<unknown> | string, value: string | number | boolean): this {
    this.values.set(keyOf(setting), String(value));
    return this;
  }

  /** Takes a property from a file, unless an earlier file made its key final. */
  load(key: string, value: string, isFinal: boolean): void {
    if (this.finalKeys.has(currentKey(key))) return;
    this.set(key, value);
    if (isFinal) this.finalKeys.add(currentKey(key));
  }

  /** What has been set, under current key names, with variables left as written. */
  entries(): [key: string, value: string][] {
    return [...this.values];
  }

  /** A copy, with `changes` on top. */
  with(changes: ConfigurationValues = {}): Configuration {
    const copy = new Configuration(Object.fromEntries(this.values));
    for (const key of this.finalKeys) copy.finalKeys.add(key);
    for (const [key, value] of Object.entries(changes)) copy.set(key, value);
    return copy;
  }

  private expand(text: string, depth = 0): string {
    if (depth > MAX_VARIABLE_DEPTH) {
      throw illegalArgument(
        `Variables in "${text}" nest deeper than ${MAX_VARIABLE_DEPTH}: is there a loop?`,
      );
    }
    return text.replace(/\$\{([^}$ ]+)\}/g, (reference, name: string) => {
      const value = this.values.get(currentKey(name)) ?? builtInVariable(name);
      return value === undefined ? reference : this.expand(value, depth + 1);
    });
  }
}

function keyOf(setting: Setting<unknown> | string): string {
  return currentKey(typeof setting === 'string' ? setting : setting.key);
}
