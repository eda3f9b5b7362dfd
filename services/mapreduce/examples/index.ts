export interface Example {
  /** Its arguments. `X...` stands for one or more, and `[X]` may be left out. */
  readonly usage: string;
  readonly summary: string;
  readonly load: () => Promise<object>;
}

const example = (usage: string, summary: string, load: Example['load']): Example => ({
  usage,
  summary,
  load,
});

export const examples: Readonly<Record<string, Example>> = {
  wordcount: example('IN... OUT', 'count each word', () => import('./wordcount.ts')),
};
