import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useTopic } from '../live.ts';
import { Heading, Loaded } from '../parts/layout.tsx';
import { link, namesIn } from '../route.ts';
import { Directory, DirectoryTools } from './directory.tsx';
import { File, FileTools } from './file.tsx';

function Trail({ path }: { path: string }): JSX.Element {
  const names = namesIn(path);
  return (
    <span class="trail">
      <a href={link('files')}>HDFS</a>
      {names.map((name, index) => (
        <>
          <i>/</i>
          <a href={link('files', ...names.slice(0, index + 1))}>{name}</a>
        </>
      ))}
    </span>
  );
}

export function FilesPage({ path }: { path: string }): JSX.Element {
  const [offset, setOffset] = useState(0);
  const [prefix, setPrefix] = useState('');
  const watched = useTopic('path', { path, offset, prefix });
  const entry = watched.problem ? undefined : watched.view?.entry;
  const filter = (text: string): void => {
    setPrefix(text);
    setOffset(0);
  };
  return (
    <>
      <Heading
        title={<Trail path={path} />}
        tools={entry && (entry.isDirectory ? <DirectoryTools path={path} /> : <FileTools path={path} />)}
      />
      <Loaded watched={watched}>
        {(page) =>
          page.entry.isDirectory ? (
            <Directory page={page} prefix={prefix} onFilter={filter} onMove={setOffset} />
          ) : (
            <File page={page} onMove={setOffset} />
          )
        }
      </Loaded>
    </>
  );
}
