import type { JSX } from 'preact';
import { useTopic } from '../live.ts';
import { Card, Empty, Loaded, Notice } from '../parts/layout.tsx';
import { LogText } from '../parts/log-text.tsx';
import { Select } from '../parts/select.tsx';
import { t } from '../text.ts';

/** A list of thousands is of no use. The others are reached through their attempts. */
const LISTED_CONTAINERS = 200;

interface LogsProps {
  readonly id: string;
  readonly chosen?: string;
  readonly diagnostics?: string;
  readonly onChoose: (container: string) => void;
}

function Log(props: { id: string; container: string }): JSX.Element {
  return <Loaded watched={useTopic('log', props)}>{(text) => <LogText text={text} />}</Loaded>;
}

export function Logs({ id, chosen, diagnostics, onChoose }: LogsProps): JSX.Element {
  const { view: containers = [], problem } = useTopic('containers', { id });
  const container = chosen ?? containers.at(0);
  const listed = new Set([...containers.slice(0, LISTED_CONTAINERS), ...(chosen ? [chosen] : [])]);
  return (
    <Card
      title={t('Logs', '日志')}
      note={t(
        'What one container printed. It may have run several attempts.',
        '一个容器的输出。一个容器可能先后运行多次尝试。',
      )}
      tools={
        container && (
          <Select
            label={t('Container', '容器')}
            value={container}
            options={[...listed].map((each) => [each, each])}
            onChange={onChoose}
          />
        )
      }
    >
      {diagnostics && <Notice tone="bad">{diagnostics}</Notice>}
      {container ? (
        <Log key={container} id={id} container={container} />
      ) : (
        <Empty>{problem ?? t('There are no logs.', '没有日志。')}</Empty>
      )}
    </Card>
  );
}
