import type { JSX } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { ClusterPage } from './cluster/cluster-page.tsx';
import { DaemonPage } from './daemon-page.tsx';
import { FilesPage } from './files/files-page.tsx';
import { JournalPage } from './files/journal-page.tsx';
import { JobPage } from './jobs/job-page.tsx';
import { JobsPage } from './jobs/jobs-page.tsx';
import { ConnectionContext, useNow } from './live.ts';
import { ownDaemon } from './own-daemon.ts';
import { Icon } from './parts/icon.tsx';
import { link, useRoute } from './route.ts';
import { t } from './text.ts';

const HOME_PAGES: Readonly<Record<string, string>> = {
  namenode: 'cluster',
  resourcemanager: 'jobs',
  jobtracker: 'jobs',
};

/** A choice that this browser remembers. */
function usePreference(name: string, initial: string): [string, (value: string) => void] {
  const [value, setValue] = useState(localStorage.getItem(name) ?? initial);
  const choose = (chosen: string): void => {
    localStorage.setItem(name, chosen);
    setValue(chosen);
  };
  return [value, choose];
}

function Page({ name, rest }: { name: string; rest: string[] }): JSX.Element {
  if (name === 'cluster') return <ClusterPage />;
  if (name === 'files') return <FilesPage path={`/${rest.join('/')}`} />;
  if (name === 'edits') return <JournalPage />;
  if (name !== 'jobs') return <DaemonPage />;
  return rest.length > 0 ? <JobPage id={rest[0]} isInside={rest[1] === 'inside'} /> : <JobsPage />;
}

function Presence(): JSX.Element {
  const { isGone, isSilent } = useContext(ConnectionContext);
  const { title, host } = ownDaemon;
  useNow(500);
  const what = isGone ? t('is gone', '已断开') : t('is not answering', '没有响应');
  return (
    <div class="presence" role="alert">
      {(isGone || isSilent) && (
        <p class="gone">
          <strong>{t(`The ${title} on ${host} ${what}.`, `${host} 上的 ${title} ${what}。`)}</strong>{' '}
          {t(
            'This is what it last said. The page will catch up when it is back.',
            '下面是它最后的状态；它恢复后页面会自动更新。',
          )}
        </p>
      )}
    </div>
  );
}

export function App(): JSX.Element {
  const { role, title, host } = ownDaemon;
  const [name = HOME_PAGES[role] ?? 'daemon', ...rest] = useRoute();
  const prefersDark = matchMedia('(prefers-color-scheme: dark)').matches;
  const [theme, setTheme] = usePreference('theme', prefersDark ? 'dark' : 'light');
  const [language, setLanguage] = usePreference(
    'language',
    navigator.language.startsWith('zh') ? 'zh-CN' : 'en',
  );
  document.documentElement.lang = language;
  document.documentElement.dataset.theme = theme;

  // As after a page load, the keyboard goes on from the top of what is new.
  const main = useRef<HTMLElement>(null);
  const address = link(name, ...rest);
  useEffect(() => {
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [address]);

  const tab = (page: string, label: JSX.Element | string): JSX.Element => (
    <a href={link(page)} aria-current={page === name ? 'page' : undefined}>
      {label}
    </a>
  );
  return (
    <>
      <header class="bar">
        <span class="brand">
          <img src="/console/logo.svg" alt="" /> Tusker
        </span>
        <nav aria-label={t('Pages', '页面')}>
          {tab('cluster', t('Cluster', '集群'))}
          {tab('files', t('Files', '文件'))}
          {tab('edits', t('Edit log', '编辑日志'))}
          {tab('jobs', t('Jobs', '作业'))}
          {tab(
            'daemon',
            <>
              <i class="dot" /> {title} <small>{host}</small>
            </>,
          )}
        </nav>
        <button class="quiet" lang={t('zh-CN', 'en')} onClick={() => setLanguage(t('zh-CN', 'en'))}>
          {t('中文', 'English')}
        </button>
        <button
          class="quiet"
          aria-label={theme === 'dark' ? t('Light theme', '浅色主题') : t('Dark theme', '深色主题')}
          onClick={() => setTheme(theme === 'dark' ? 'light' : 'dark')}
        >
          <Icon name={theme === 'dark' ? 'sun' : 'moon'} />
        </button>
      </header>
      <Presence />
      <main ref={main} tabIndex={-1} key={name === 'jobs' ? rest[0] : address}>
        <Page name={name} rest={rest} />
      </main>
      <div id="notices" role="status" />
    </>
  );
}
