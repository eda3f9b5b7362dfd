// Lists every configuration key that the source mentions, so that a misspelt one can get a suggestion.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const QUOTED_KEY = /'((?:dfs|fs|hadoop|io|ipc|mapred|mapreduce|net|stream|tusker|yarn)\.[\w.-]*\w)'/g;

/** The kind of a token and a Docker label. As keys, they would pass every slip under them for a suffix. */
const NOT_KEYS = ['mapreduce.job', 'tusker.cluster'];

export function writeKnownKeys(path) {
  const sources = readdirSync('services', { recursive: true }).filter(
    (name) => name.endsWith('.ts') && !/\.test\.ts$|test-support/.test(name),
  );
  const keys = sources.flatMap((name) =>
    [...readFileSync(join('services', name), 'utf8').matchAll(QUOTED_KEY)].map(([, key]) => key),
  );
  writeFileSync(path, JSON.stringify([...new Set(keys)].filter((key) => !NOT_KEYS.includes(key)).sort()));
}
