import { illegalArgument } from '../../common/errors.ts';
import type { Tagged } from '../../common/writables/index.ts';
import { splitPathList } from '../formats/file-input.ts';
import { textInput } from '../formats/text-input.ts';
import type { InputFormat, InputSplit } from './input-format.ts';
import { inputPaths } from './settings.ts';

export interface InputSource<K = unknown, V = unknown> {
  /** Comma-separated. Sources with none take the job's input paths, one each, in order. */
  readonly paths?: string;
  /** By default lines of text. */
  readonly format?: InputFormat<K, V>;
}

interface TaggedSplit extends InputSplit {
  readonly sourceTag: string;
}

type RecordOf<Source> = Source extends { format: InputFormat<infer K, infer V> } ? [K, V] : [number, string];

/** Several inputs, each with its own format. The map's value is `{ tag, value }`, tagged with its source. */
export function multipleInputs<Sources extends Record<string, InputSource>>(
  sources: Sources,
): InputFormat<
  RecordOf<Sources[keyof Sources]>[0],
  Tagged<{ [Tag in keyof Sources]: RecordOf<Sources[Tag]>[1] }>
>;
export function multipleInputs(sources: Record<string, InputSource>): InputFormat<unknown, unknown> {
  const formatOf = (tag: string): InputFormat<unknown, unknown> => sources[tag].format ?? textInput();
  return {
    async splits({ conf, fileSystems }) {
      const given = splitPathList(conf.get(inputPaths) ?? '');
      const takers = Object.keys(sources).filter((tag) => sources[tag].paths === undefined);
      if (given.length !== takers.length) {
        throw illegalArgument(
          `This job takes ${takers.length} input paths (${takers.join(', ')}), not ${given.length}`,
        );
      }
      const splits: TaggedSplit[] = [];
      for (const [sourceTag, source] of Object.entries(sources)) {
        const paths = source.paths ?? given[takers.indexOf(sourceTag)].replaceAll(',', '\\,');
        const own = await formatOf(sourceTag).splits({
          fileSystems,
          conf: conf.with().set(inputPaths, paths),
        });
        for (const split of own) splits.push({ ...split, sourceTag });
      }
      return splits;
    },
    async *read(split: TaggedSplit, context) {
      const tag = split.sourceTag;
      for await (const block of formatOf(tag).read(split, context)) {
        yield {
          progress: block.progress,
          forEach: (visit) => block.forEach((key, value) => visit(key, { tag, value })),
        };
      }
    },
  };
}
