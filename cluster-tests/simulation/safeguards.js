import { readFile } from 'node:fs/promises';

/** Lines of the product that the simulation must miss when they are gone: a file, a pattern and its replacement. */
export const SAFEGUARDS = {
  'edit-log-sync': ['hdfs/namenode/storage/edit-log.ts', /file\.sync\(\)/g, 'undefined'],
  'replica-sync': ['hdfs/datanode/storage/replica-files.ts', /data\.sync\(\)/g, 'undefined'],
  'stamp-check': [
    'hdfs/namenode/blocks/block-reports.ts',
    /generationStamp === blocks\.stamp\[block\]/g,
    'true',
  ],
  'checksum-check': ['hdfs/client/block-reader.ts', /damage !== undefined/g, 'false'],
  'retry-cache': ['hdfs/namenode/namespace/namespace.ts', /rpcClientId !== undefined/g, 'false'],
};

/** An esbuild plugin that leaves one safeguard out of the bundle. */
export function without(name) {
  if (!Object.hasOwn(SAFEGUARDS, name)) {
    throw new Error(`No safeguard is named ${name}. There are: ${Object.keys(SAFEGUARDS).join(', ')}`);
  }
  const [file, pattern, replacement] = SAFEGUARDS[name];
  return {
    name: 'without-safeguard',
    setup(bundler) {
      bundler.onLoad({ filter: new RegExp(`/services/${file}$`) }, async ({ path }) => {
        const source = await readFile(path, 'utf8');
        const contents = source.replace(pattern, replacement);
        if (contents === source) throw new Error(`${file} no longer holds ${pattern}`);
        return { contents, loader: 'ts' };
      });
    },
  };
}
