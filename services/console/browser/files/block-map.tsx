import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { MappedBlock, PathPage, Replica } from '../../../hdfs/protocol/inspection-protocol.ts';
import { inflict } from '../faults.tsx';
import { Icon } from '../parts/icon.tsx';
import { Badge, Card, hueOf, Legend, share } from '../parts/layout.tsx';
import { Pager } from '../parts/table.tsx';
import { byName, bytes, t } from '../text.ts';

/** Beyond this many, only the nodes that have to do with the file get a row. */
const ALL_NODES_SHOWN = 8;
const ROOMY_COLUMNS = 14;

const replicaKey = (block: MappedBlock, node: string): string => `${block.id} ${node}`;

const stateNames = (): Record<Replica['state'] | 'lost' | 'new', string> => ({
  stored: t('Replica', '副本'),
  writing: t('Being written', '正在写入'),
  arriving: t('Being copied', '正在复制'),
  new: t('New copy', '新副本'),
  corrupt: t('Corrupt', '已损坏'),
  lost: t('Lost with its node', '随节点丢失'),
});

/** The NameNode forgets a dead node's replicas, so it is the page that remembers what changed while it watched. */
function useMemory(blocks: readonly MappedBlock[]): Map<string, 'old' | 'new'> {
  const { current: seen } = useRef(new Map<string, 'old' | 'new'>());
  const { current: settled } = useRef(new Set<number>());
  for (const block of blocks) {
    for (const { node, state } of block.replicas) {
      const key = replicaKey(block, node);
      if (state === 'corrupt') seen.delete(key);
      else if (!seen.has(key)) seen.set(key, settled.has(block.id) ? 'new' : 'old');
    }
    if (block.replicas.some(({ state }) => state === 'stored')) settled.add(block.id);
  }
  return seen;
}

function Detail({ block, index }: { block: MappedBlock; index: number }): JSX.Element {
  const { id, stamp, replicas, copiedFrom } = block;
  const nodesThat = (wanted: Replica['state']): string[] =>
    replicas.filter(({ state }) => state === wanted).map(({ node }) => node);
  const pipeline = nodesThat('writing');
  return (
    <div class="detail">
      <strong>{t(`Block ${index}`, `块 ${index}`)}</strong>
      <code>
        blk_{id}_{stamp}
      </code>
      {pipeline.length > 0 && <span>{[t('client', '客户端'), ...pipeline].join(' → ')}</span>}
      {copiedFrom && <span>{`${copiedFrom} → ${nodesThat('arriving').join(', ')}`}</span>}
      <span class="tools">
        {nodesThat('stored')
          .sort(byName)
          .map((node) => (
            <button
              key={node}
              onClick={() => inflict({ action: 'corrupt-replica', path: `blk_${id}`, node })}
            >
              <Icon name="bolt" /> {t(`Corrupt on ${node}`, `损坏 ${node} 上的副本`)}
            </button>
          ))}
      </span>
    </div>
  );
}

export function BlockMap({
  page,
  onMove,
}: {
  page: PathPage;
  onMove: (offset: number) => void;
}): JSX.Element {
  const { blocks, offset, entry } = page;
  const memory = useMemory(blocks);
  const [chosenId, choose] = useState<number>();
  const isWriting = ({ replicas }: MappedBlock): boolean => replicas.some(({ state }) => state === 'writing');
  const chosen = blocks.find(({ id }) => id === chosenId) ?? blocks.find(isWriting) ?? blocks[0];
  const nodes = page.nodes
    .filter(
      ({ name }) =>
        page.nodes.length <= ALL_NODES_SHOWN || blocks.some((block) => memory.has(replicaKey(block, name))),
    )
    .sort((a, b) => byName(a.name, b.name));
  const names = stateNames();
  const hue = (index: number): string => hueOf(offset + index);

  function cell(block: MappedBlock, index: number, { name, liveness }: (typeof nodes)[number]): JSX.Element {
    const replica = block.replicas.find(({ node }) => node === name);
    const known = memory.get(replicaKey(block, name));
    const look =
      replica?.state === 'stored' && known === 'new'
        ? 'new'
        : (replica?.state ?? (liveness === 'dead' && known && 'lost'));
    const filled = replica?.state === 'writing' ? (replica.length ?? 0) : undefined;
    return (
      <td class={block === chosen ? 'chosen' : undefined} onClick={() => choose(block.id)}>
        {look && (
          <span
            key={look}
            class={`replica ${look} ${hue(index)}`}
            role="img"
            aria-label={names[look]}
            title={names[look]}
          >
            {filled !== undefined && <i style={{ width: share(filled / entry.blockSize) }} />}
            <b>{look === 'corrupt' ? '✕' : filled === undefined ? offset + index : bytes(filled)}</b>
          </span>
        )}
      </td>
    );
  }

  function count(block: MappedBlock): JSX.Element {
    const good = block.replicas.filter(({ state }) => state === 'stored' || state === 'writing').length;
    return (
      <td
        class={good === 0 ? 'bad' : good < entry.replication ? 'warn' : 'idle'}
      >{`${good}/${entry.replication}`}</td>
    );
  }

  return (
    <Card
      title={t('Block map', '块分布图')}
      note={t(
        'The file is cut into blocks, and each is kept on several DataNodes.',
        '文件被切成块，每个块保存在多个 DataNode 上。',
      )}
      tools={<Pager {...page} onMove={onMove} />}
    >
      <div class="scrolls">
        <table
          class={`block-map ${blocks.length > ROOMY_COLUMNS ? 'dense' : ''}`}
          style={{ '--columns': blocks.length }}
        >
          <thead>
            <tr>
              <th>
                <Icon name="file" /> {t('The file', '文件')}
              </th>
              {blocks.map((block, index) => (
                <th key={block.id} scope="col">
                  <button
                    class={hue(index)}
                    aria-pressed={block === chosen}
                    aria-label={t(`Block ${offset + index}`, `块 ${offset + index}`)}
                    onClick={() => choose(block.id)}
                  >
                    {offset + index}
                    <small>{isWriting(block) ? '…' : bytes(block.length)}</small>
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {nodes.map((node) => (
              <tr key={node.name} class={node.liveness}>
                <th scope="row">
                  <Icon name="server" /> {node.name}{' '}
                  {node.liveness === 'dead' && <Badge tone="bad">{t('Dead', '已死亡')}</Badge>}
                  {node.liveness === 'stale' && <Badge tone="warn">{t('Silent', '无心跳')}</Badge>}
                </th>
                {blocks.map((block, index) => cell(block, index, node))}
              </tr>
            ))}
          </tbody>
          <tfoot>
            <tr>
              <th scope="row">{t('Good replicas', '完好的副本')}</th>
              {blocks.map(count)}
            </tr>
          </tfoot>
        </table>
      </div>
      <Legend entries={Object.entries(names).map(([look, name]) => [`replica ${look} hue-0`, name])} />
      <Detail block={chosen} index={offset + blocks.indexOf(chosen)} />
    </Card>
  );
}
