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
  'wordcount-in-mapper': example(
    'IN... OUT',
    'count each word, adding up inside the mapper',
    () => import('./wordcount-in-mapper.ts'),
  ),
  partitioner: example(
    'IN... OUT',
    'count each word, and send "I" to a reducer of its own',
    () => import('./partitioner.ts'),
  ),
  average: example(
    'IN... OUT',
    'the mean value of each name; lines are NAME VALUE',
    () => import('./average.ts'),
  ),
  secondarysort: example(
    'IN... OUT',
    "sort each name's values; lines are NAME RANK LABEL",
    () => import('./secondarysort.ts'),
  ),
  topk: example(
    'IN... OUT',
    'the highest scores (-D top.k=10); lines are NAME SCORE',
    () => import('./topk.ts'),
  ),
  totalsort: example(
    'IN... OUT',
    'sort lines by their key, across all reducers',
    () => import('./totalsort.ts'),
  ),
  dedup: example('IN... OUT', 'remove duplicate lines', () => import('./dedup.ts')),
  select: example(
    'IN OUT CONDITION',
    "keep the rows that meet a condition, such as '2>30' or 1=Ann",
    () => import('./select.ts'),
  ),
  project: example('IN OUT COLUMNS', 'keep some columns, such as 3,1', () => import('./project.ts')),
  reducejoin: example(
    'CUSTOMERS ORDERS OUT',
    'join CUSTOMER NAME with ORDER CUSTOMER PRODUCT, in the reducers',
    () => import('./reducejoin.ts'),
  ),
  mapjoin: example(
    'CUSTOMERS ORDERS OUT',
    'the same join in the maps, with the customers in memory',
    () => import('./mapjoin.ts'),
  ),
  semijoin: example(
    'CUSTOMERS ORDERS OUT',
    'the same join, dropping unmatched orders before the shuffle',
    () => import('./semijoin.ts'),
  ),
  selfjoin: example('IN... OUT', 'find grandparents; lines are CHILD PARENT', () => import('./selfjoin.ts')),
  threejoin: example(
    'CUSTOMERS ORDERS PRODUCTS OUT',
    'join customers and orders with PRODUCT TITLE',
    () => import('./threejoin.ts'),
  ),
  invertedindex: example(
    'IN... OUT',
    'list the files that hold each word',
    () => import('./invertedindex.ts'),
  ),
  cooccurrence: example(
    'IN... OUT',
    'count pairs of nearby words (-D cooccurrence.window=2)',
    () => import('./cooccurrence.ts'),
  ),
  matrixmultiply: example(
    'A B OUT',
    'multiply sparse matrices; lines are ROW COLUMN VALUE',
    () => import('./matrixmultiply.ts'),
  ),
  pagerank: example(
    'IN OUT [ROUNDS]',
    'rank pages by their links; lines are FROM TO',
    () => import('./pagerank.ts'),
  ),
  kmeans: example(
    'POINTS CENTRES OUT [ROUNDS]',
    'move centres to the clusters of points; lines are coordinates',
    () => import('./kmeans.ts'),
  ),
  recommend: example(
    'IN OUT [COUNT]',
    'recommend items to each user; lines are USER ITEM RATING',
    () => import('./recommend.ts'),
  ),
  grep: example(
    'IN OUT REGEX [GROUP]',
    'count the matches of a regular expression',
    () => import('./grep.ts'),
  ),
  pi: example('MAPS SAMPLES', 'estimate pi by a quasi-Monte Carlo method', () => import('./pi.ts')),
  teragen: example('ROWS OUT', "write the sort benchmark's 100-byte rows", () => import('./teragen.ts')),
  terasort: example('IN... OUT', "sort teragen's rows", () => import('./terasort.ts')),
  teravalidate: example('IN... OUT', "check terasort's output", () => import('./teravalidate.ts')),
};
