import { readFileSync } from 'node:fs';
import type { Configuration } from '../common/config/configuration.ts';
import { packageFile } from '../common/package-files.ts';
import { nearestWord } from '../common/suggest.ts';

/** Hadoop's own keys that mean nothing here, and happen to look like keys that do. */
const LOOKALIKES =
  /^ftp\.|\.https[.-]address$|^mapreduce\.job\.tags$|\.vmem-check-enabled$|\.minimum-allocation-vcores$/;

/**
 * A warning for each key that Tusker does not know but that is a slip away from one that it does. Other
 * unknown keys pass in silence: they may be meant for a job or for a stock client.
 */
export function misspeltKeys(conf: Configuration, known: readonly string[] = knownKeys()): string[] {
  return conf.entries().flatMap(([key]) => {
    if (LOOKALIKES.test(key)) return [];
    // A known key may take a suffix, such as a name service.
    if (known.some((each) => key === each || key.startsWith(`${each}.`))) return [];
    const nearest = nearestWord(key, known);
    return nearest ? [`Unknown setting "${key}". Did you mean "${nearest}"?`] : [];
  });
}

/** The build collects these from the source. */
function knownKeys(): string[] {
  return JSON.parse(readFileSync(packageFile('dist/known-keys.json'), 'utf8')) as string[];
}
