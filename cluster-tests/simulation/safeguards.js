import { readFile } from 'node:fs/promises';
import { withFakeGlobals } from './substitutes.js';

/** Code of the product that the simulation must miss when it is gone, and what the checkers then say. */
export const SAFEGUARDS = {
  'edit-log-sync': {
    edit: ['hdfs/namenode/storage/edit-log.ts', /file\.sync\(\)/g, 'undefined'],
    scenario: 'hdfs',
    symptom: /^(Namespace|Acknowledged bytes|Convergence):|is damaged at offset/,
  },
  'replica-sync': {
    edit: ['hdfs/datanode/storage/replica-files.ts', /data\.sync\(\)/g, 'undefined'],
    scenario: 'hdfs',
    symptom: /^(Acknowledged bytes|Convergence):/,
  },
  'stamp-check': {
    edit: ['hdfs/namenode/blocks/block-reports.ts', /generationStamp === blocks\.stamp\[block\]/g, 'true'],
    scenario: 'hdfs',
    symptom: /^(Acknowledged bytes|Convergence):/,
  },
  'checksum-check': {
    edit: ['hdfs/client/block-reader.ts', /damage !== undefined/g, 'false'],
    scenario: 'hdfs',
    symptom: /^Acknowledged bytes:/,
  },
  'retry-cache': {
    edit: ['hdfs/namenode/namespace/namespace.ts', /rpcClientId !== undefined/g, 'false'],
    scenario: 'hdfs',
    symptom: /^(Namespace|Availability):/,
  },
  'commit-fence': {
    edit: ['mapreduce/task/committer.ts', /createParent: false/g, 'createParent: true'],
    scenario: 'jobs',
    symptom: /^(Job output|Final state|Leftovers|One commit):/,
  },
};

/** An esbuild plugin that leaves one safeguard out of the bundle. */
export function without(name) {
  if (!Object.hasOwn(SAFEGUARDS, name)) {
    throw new Error(`No safeguard is named ${name}. There are: ${Object.keys(SAFEGUARDS).join(', ')}`);
  }
  const [file, pattern, replacement] = SAFEGUARDS[name].edit;
  return {
    name: 'without-safeguard',
    setup(bundler) {
      bundler.onLoad({ filter: new RegExp(`/services/${file}$`) }, async ({ path }) => {
        const source = await readFile(path, 'utf8');
        const contents = source.replace(pattern, replacement);
        if (contents === source) throw new Error(`${file} no longer holds ${pattern}`);
        return { contents: withFakeGlobals(path, contents), loader: 'ts' };
      });
    },
  };
}
