import { readFileSync } from 'node:fs';
import { illegalArgument } from '../errors.ts';

const ACCOUNT_FILES = { user: '/etc/passwd', group: '/etc/group' } as const;

type Kind = keyof typeof ACCOUNT_FILES;

/** Names for the machine's user and group ids. An id with no name stands for itself, as in `ls -l`. */
export class LocalAccounts {
  private readonly names: Partial<Record<Kind, Map<number, string>>> = {};

  nameOf(kind: Kind, id: number): string {
    return this.table(kind).get(id) ?? String(id);
  }

  idOf(kind: Kind, name: string): number {
    const [id] = [...this.table(kind)].find(([, each]) => each === name) ?? [];
    if (id === undefined) throw illegalArgument(`This machine has no ${kind} named ${name}`);
    return id;
  }

  private table(kind: Kind): Map<number, string> {
    return (this.names[kind] ??= new Map(
      [...readFileSync(ACCOUNT_FILES[kind], 'utf8').matchAll(/^([^:#\n]+):[^:]*:(\d+):/gm)].map(
        ([, name, id]) => [Number(id), name],
      ),
    ));
  }
}
