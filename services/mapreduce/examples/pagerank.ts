// PageRank over a list of links, one job for each round. A page passes 85% of its rank along its links. What is
// not passed on, dead ends included, is shared by all pages: a counter measures it, and the next job adds it.
import {
  Double,
  Text,
  arrayOf,
  defineJob,
  descending,
  sequenceFileInput,
  sequenceFileOutput,
  struct,
} from 'tusker';
import type { Configuration, Emitter, Main, ValueOf } from 'tusker';
import { wholeNumber } from './support/parameters.ts';
import { columns, records, text } from './support/records.ts';
import { withScratch } from './support/scratch.ts';

const DAMPING = 0.85;
/** Counters hold whole numbers, so rank is counted in these parts. */
const PARTS = 1e15;

const Page = struct({ received: Double, links: arrayOf(Text) });
const pages = { key: Text, value: Page };
type Page = ValueOf<typeof Page>;

const sharedRank = (conf: Configuration): number => Number(conf.get('pagerank.shared'));

function merge(name: string, parts: Iterable<Page>, context: Emitter<string, Page>): void {
  let received = 0;
  const links = new Set<string>();
  for (const part of parts) {
    received += part.received;
    for (const link of part.links) links.add(link);
  }
  context.write(name, { received, links: [...links] });
}

export const buildGraph = defineJob({
  name: 'page rank: graph',
  inputFormat: records(columns({ from: text, to: text })),
  mapOutput: pages,
  outputFormat: sequenceFileOutput(),
  map(_offset, { from, to }, context) {
    context.write(from, { received: 0, links: [to] });
    context.write(to, { received: 0, links: [] });
  },
  reduce(name, parts, context) {
    context.counter('PageRank', 'Pages').increment();
    merge(name, parts, context);
  },
});

export const passRank = defineJob({
  name: 'page rank: round',
  inputFormat: sequenceFileInput(pages),
  mapOutput: pages,
  outputFormat: sequenceFileOutput(),
  map: {
    setup: (context) => ({
      shared: sharedRank(context.conf),
      counter: context.counter('PageRank', 'Passed'),
    }),
    each(name, { received, links }, context, { shared, counter }) {
      context.write(name, { received: 0, links });
      const passed = links.length > 0 ? DAMPING * (received + shared) : 0;
      for (const link of links) context.write(link, { received: passed / links.length, links: [] });
      counter.increment(Math.round(passed * PARTS));
    },
  },
  combine: merge,
  reduce: merge,
});

export const listByRank = defineJob((conf) => {
  const shared = sharedRank(conf);
  return defineJob({
    name: 'page rank: list',
    reducers: 1,
    inputFormat: sequenceFileInput(pages),
    mapOutput: { key: descending(Double), value: Text },
    output: { key: Text, value: Double },
    map: (name, { received }, context) => context.write(received + shared, name),
    reduce(rank, names, context) {
      for (const name of names) context.write(name, rank);
    },
  });
});

export const main: Main = async (driver) => {
  const [input, output, roundsText = '10'] = driver.args;
  const rounds = wholeNumber('ROUNDS', roundsText);
  await withScratch(driver, output, async (scratch) => {
    const graph = await driver.run(buildGraph, { input, output: `${scratch}/0` });
    const pageCount = graph.counter('PageRank', 'Pages');
    const conf = { 'pagerank.shared': 1 / pageCount };
    for (let round = 1; round <= rounds; round++) {
      const result = await driver.run(passRank, {
        input: `${scratch}/${round - 1}`,
        output: `${scratch}/${round}`,
        conf,
      });
      conf['pagerank.shared'] = (1 - result.counter('PageRank', 'Passed') / PARTS) / pageCount;
    }
    await driver.run(listByRank, { input: `${scratch}/${rounds}`, output, conf });
  });
};
