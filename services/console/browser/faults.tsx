/** The page's side of `/chaos`, which knows the daemons' processes and can harm them. */
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../common/errors.ts';
import { ask, tell } from './parts/dialog.tsx';
import { post, request } from './requests.ts';
import { t } from './text.ts';

const POLL_MS = 1000;
const TOKEN = 'token';

export interface Process {
  readonly role: string;
  readonly host: string;
  readonly state: 'running' | 'paused' | 'down';
}

export interface Processes {
  readonly daemons: readonly Process[];
  readonly faults: readonly string[];
}

/** Undefined for a cluster that Tusker did not start, which then has no buttons. */
export function useProcesses(): Processes | undefined {
  const [processes, setProcesses] = useState<Processes>();
  useEffect(() => {
    const leaving = new AbortController();
    const poll = async (): Promise<void> => {
      const { signal } = leaving;
      if (!document.hidden)
        await request<Processes>('/chaos', { signal }).then(setProcesses, () => undefined);
      if (!signal.aborted) setTimeout(() => void poll(), POLL_MS);
    };
    void poll();
    return () => leaving.abort();
  }, []);
  return processes;
}

const isRefusal = (error: unknown): boolean => error instanceof Error && error.cause === 401;

/** Asks for the token once for each tab. */
export function inflict(fault: object): void {
  const send = async (token: string): Promise<void> => {
    sessionStorage.setItem(TOKEN, token);
    try {
      tell((await post<{ message: string }>('/chaos', fault, { Authorization: `Bearer ${token}` })).message);
    } catch (error) {
      if (!isRefusal(error)) return tell(messageOf(error), 'bad');
      sessionStorage.removeItem(TOKEN);
      throw error;
    }
  };
  const askForToken = (): void =>
    ask({
      title: t('Faults need the cluster’s token', '制造故障需要集群令牌'),
      note: (
        <>
          {t('This command prints it: ', '用这条命令查看令牌：')}
          <code>tusker chaos token</code>
        </>
      ),
      field: { label: t('Token', '令牌'), isSecret: true },
      action: t('Go on', '继续'),
      run: (token) => send(encodeURI(token.trim())),
    });
  const known = sessionStorage.getItem(TOKEN);
  if (known) send(known).catch(askForToken);
  else askForToken();
}
