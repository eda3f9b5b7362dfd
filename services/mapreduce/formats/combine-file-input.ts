import type { FileSplit, InputFormat, InputSplit } from '../api/input-format.ts';
import { maxCombinedSplitBytes } from './format-settings.ts';

export interface CombinedSplit extends InputSplit {
  readonly parts: readonly FileSplit[];
}

function combine(parts: FileSplit[]): CombinedSplit {
  const bytesByHost = new Map<string, number>();
  for (const part of parts) {
    for (const host of part.hosts) bytesByHost.set(host, (bytesByHost.get(host) ?? 0) + part.length);
  }
  const mostBytes = Math.max(...bytesByHost.values());
  return {
    parts,
    reason: 'combined',
    length: parts.reduce((total, part) => total + part.length, 0),
    hosts: [...bytesByHost].filter(([, bytes]) => bytes === mostBytes).map(([host]) => host),
  };
}

/** Fills splits of up to `maxBytes`, keeping parts that are on one node together. */
function pack(parts: FileSplit[], maxBytes: number): CombinedSplit[] {
  const hostOf = ({ hosts }: FileSplit): string => hosts.toSorted()[0] ?? '';
  const groups: FileSplit[][] = [];
  let room = -1;
  for (const part of parts.toSorted((a, b) => hostOf(a).localeCompare(hostOf(b)))) {
    if (part.length > room) {
      groups.push([]);
      room = maxBytes;
    }
    groups[groups.length - 1].push(part);
    room -= part.length;
  }
  return groups.map(combine);
}

/** Gives each map many small files, which `format` reads. `mapreduce.map.input.file` names the current one. */
export function combineFileInput<K, V>(
  format: InputFormat<K, V, FileSplit>,
): InputFormat<K, V, CombinedSplit> {
  return {
    splits: async (context) => pack(await format.splits(context), context.conf.get(maxCombinedSplitBytes)),
    async *read({ parts }, context) {
      for (const [index, part] of parts.entries()) {
        context.conf
          .set('mapreduce.map.input.file', part.path)
          .set('mapreduce.map.input.start', part.start)
          .set('mapreduce.map.input.length', part.length);
        for await (const block of format.read(part, context)) {
          yield {
            progress: (index + block.progress) / parts.length,
            forEach: (visit) => block.forEach(visit),
          };
        }
      }
    },
  };
}
