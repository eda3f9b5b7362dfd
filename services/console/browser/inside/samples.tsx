import type { ComponentChildren, JSX } from 'preact';
import type { GroupSample, Sample, TaskRecording } from '../../../mapreduce/task/recording.ts';
import { Card, hueOf } from '../parts/layout.tsx';
import { number, t } from '../text.ts';

function asSample({ key, values, size }: GroupSample): Sample {
  const more = size > values.length ? `, … ×${number(size)}` : '';
  return { key, value: `[${values.join(', ')}${more}]` };
}

function Stage({
  title,
  tone,
  samples = [],
}: {
  title: string;
  tone: string;
  samples?: readonly Sample[];
}): JSX.Element {
  return (
    <section class={tone} aria-label={title}>
      <h3>{title}</h3>
      <ol>
        {samples.map(({ key, value, partition }) => (
          <li title={`${key}\t${value}`}>
            <b>{key}</b> <span>{value}</span>{' '}
            {partition !== undefined && <i class={hueOf(partition)}>r{partition}</i>}
          </li>
        ))}
      </ol>
    </section>
  );
}

interface SamplesProps {
  readonly map?: TaskRecording | null;
  readonly reduce?: TaskRecording | null;
  readonly hasReduces: boolean;
  readonly hasCombiner: boolean;
  readonly tools: ComponentChildren;
}

export function Samples({ map, reduce, hasReduces, hasCombiner, tools }: SamplesProps): JSX.Element {
  const sorted = hasCombiner
    ? t('Sorted and combined', '排序并合并后')
    : t('Partitioned and sorted', '分区并排序后');
  return (
    <Card
      title={t('Records', '记录')}
      note={t(
        'The first few keys and values at each stage of this run.',
        '本次运行中，每个阶段最先出现的几个键和值。',
      )}
      tools={tools}
    >
      <div class="samples">
        <Stage title={t('The map reads', 'Map 读入')} tone="idle" samples={map?.read} />
        <Stage title={t('The map writes', 'Map 写出')} tone="map" samples={map?.written} />
        {hasReduces && (
          <>
            <Stage title={sorted} tone="spare" samples={map?.sorted} />
            <Stage
              title={t('The reduce reads', 'Reduce 读入')}
              tone="reduce"
              samples={reduce?.firstGroups.map(asSample)}
            />
            <Stage title={t('The reduce writes', 'Reduce 写出')} tone="idle" samples={reduce?.written} />
          </>
        )}
      </div>
    </Card>
  );
}
