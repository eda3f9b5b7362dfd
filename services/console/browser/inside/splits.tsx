import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { SplitReason } from '../../../mapreduce/api/input-format.ts';
import type { ShownSplit } from '../../../mapreduce/history/job-inside.ts';
import { Card, hueOf, share } from '../parts/layout.tsx';
import { fileLink } from '../route.ts';
import { bytes, number, t } from '../text.ts';

const SHOWN_FILES = 12;

const explanations = (): Record<SplitReason, string> => ({
  blockSize: t(
    'Cut at the block size, so that its map can run where the block is.',
    '按块大小切分，这样 map 可以在块所在的节点上运行。',
  ),
  maxSize: t('Cut at split.maxsize, which is less than a block.', '按 split.maxsize 切分，它比一个块小。'),
  minSize: t(
    'Cut at split.minsize, which overrides any smaller size.',
    '按 split.minsize 切分，切片不能比它更小。',
  ),
  mapCount: t(
    'Cut to share the input among mapreduce.job.maps maps.',
    '为了把输入平分给 mapreduce.job.maps 个 map 而切分。',
  ),
  remainder: t('What was left of the file.', '文件剩下的部分。'),
  slop: t(
    'Not cut again: what was left is within 1.1 times the split size, and a sliver is not worth a task.',
    '不再切分：剩余部分不超过切片大小的 1.1 倍，不值得为一小段再启动一个任务。',
  ),
  smallFile: t('A whole file, which is smaller than the split size.', '整个文件，它比切片大小还小。'),
  unsplittable: t(
    'A whole file: its compression or format lets no map start in the middle.',
    '整个文件：它的压缩方式或格式不允许从中间读起。',
  ),
  lineCount: t('Cut after a fixed number of lines.', '按固定的行数切分。'),
  combined: t('Several small parts, packed together for one map.', '把几个小片段合在一起，交给一个 map。'),
});

const explain = ({ reason }: ShownSplit): string =>
  reason ? explanations()[reason] : t('The job’s input format made it.', '由作业的输入格式生成。');

function Source({ uri }: { uri?: string }): JSX.Element {
  const [, scheme, path] = /^(\w+):\/\/[^/]*(.*)$/s.exec(uri ?? '') ?? [];
  if (scheme === 'hdfs') return <a href={fileLink(path)}>{path}</a>;
  return <span>{uri ?? t('No single file', '不对应单个文件')}</span>;
}

export function Splits({ splits, total }: { splits: readonly ShownSplit[]; total: number }): JSX.Element {
  const [chosenMap, choose] = useState<number>();
  const files = [...new Set(splits.map(({ path }) => path))].slice(0, SHOWN_FILES).map((path) => {
    const parts = splits.filter((split) => split.path === path);
    return { path, parts, length: parts.reduce((sum, { length }) => sum + length, 0) };
  });
  const shown = files.flatMap(({ parts }) => parts);
  const longest = Math.max(...files.map(({ length }) => length));
  const reasons = [...new Set(shown.map(explain))];
  const chosen = shown.find(({ map }) => map === chosenMap);
  const cut =
    shown.length < total
      ? t(
          ` These are the first ${shown.length} of ${number(total)}.`,
          `这里是 ${number(total)} 个切片中的前 ${shown.length} 个。`,
        )
      : '';
  return (
    <Card
      title={t('Splits', '切片')}
      note={
        t(
          'Each split is the input of one map. The largest get the first numbers.',
          '每个切片是一个 map 的输入，越大的编号越靠前。',
        ) + cut
      }
    >
      <div class="splits">
        {files.map(({ path, parts, length }) => (
          <>
            <Source uri={path} />
            <div style={{ width: share(length / longest) }}>
              {parts.map((split) => (
                <button
                  class={hueOf(reasons.indexOf(explain(split)))}
                  style={{ flexGrow: split.length || 1 }}
                  aria-pressed={split === chosen}
                  aria-label={`m${split.map}, ${bytes(split.length)}`}
                  onClick={() => choose(split.map)}
                >
                  <span>
                    m{split.map} <small>{bytes(split.length)}</small>
                  </span>
                </button>
              ))}
            </div>
          </>
        ))}
      </div>
      <ul class="legend reasons">
        {reasons.map((reason, index) => (
          <li>
            <i class={`swatch ${hueOf(index)}`} /> {reason}
          </li>
        ))}
      </ul>
      {chosen && (
        <div class="detail" aria-live="polite">
          <strong>m{chosen.map}</strong>
          {chosen.start !== undefined && <code>{`${number(chosen.start)} + ${number(chosen.length)}`}</code>}
          <span>{explain(chosen)}</span>
          {chosen.hosts.length > 0 && (
            <span>{t(`Local on ${chosen.hosts.join(', ')}.`, `数据位于 ${chosen.hosts.join('、')}。`)}</span>
          )}
        </div>
      )}
    </Card>
  );
}
