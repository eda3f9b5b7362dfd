import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Job } from '../../views.ts';
import { Empty } from '../parts/layout.tsx';
import { Select } from '../parts/select.tsx';
import { t } from '../text.ts';
import { Combiner, Flow } from './flow.tsx';
import { Samples } from './samples.tsx';
import { Shuffle, Skew } from './shuffle.tsx';
import { SortBuffer } from './sort-buffer.tsx';
import { Splits } from './splits.tsx';

export function Inside({ job: { inside, phases, totals } }: { job: Job }): JSX.Element {
  const [map, setMap] = useState(0);
  const [reduce, setReduce] = useState(0);
  if (!inside || !phases) {
    return <Empty>{t('This job’s tasks have recorded nothing.', '这个作业的任务还没有留下记录。')}</Empty>;
  }
  const picker = (
    label: string,
    tasks: readonly unknown[],
    chosen: number,
    choose: (task: number) => void,
  ): JSX.Element => (
    <Select
      label={label}
      value={String(chosen)}
      options={tasks.map((_, task) => [String(task), `${label[0].toLowerCase()}${task}`])}
      onChange={(value) => choose(Number(value))}
    />
  );
  const hasReduces = phases.tasks.reduce > 0;
  return (
    <>
      <Flow tasks={phases.tasks} totals={totals} />
      <Splits splits={inside.splits} total={phases.tasks.map} />
      <Samples
        map={inside.maps[map]}
        reduce={inside.reduces[reduce]}
        hasReduces={hasReduces}
        hasCombiner={totals.COMBINE_INPUT_RECORDS > 0}
        tools={[
          picker('Map', inside.maps, map, setMap),
          hasReduces && picker('Reduce', inside.reduces, reduce, setReduce),
        ]}
      />
      {hasReduces && (
        <>
          <div class="with-aside">
            <SortBuffer trace={inside.maps[map]?.buffer} tools={picker('Map', inside.maps, map, setMap)} />
            <Combiner totals={totals} />
          </div>
          <div class="halves">
            <Shuffle matrix={inside.shuffle} tasks={phases.tasks} />
            <Skew inside={inside} mean={(totals.REDUCE_INPUT_RECORDS ?? 0) / phases.tasks.reduce} />
          </div>
        </>
      )}
    </>
  );
}
