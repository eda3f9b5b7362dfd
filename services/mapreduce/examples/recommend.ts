// Item-based recommendation. An item's score for a user is the sum, over the items that the user has rated, of
// the rating times the number of users who rated both items.
import {
  Bool,
  Double,
  Text,
  arrayOf,
  defineJob,
  sequenceFileInput,
  sequenceFileOutput,
  struct,
} from 'tusker';
import type { Main } from 'tusker';
import { Best } from './support/best.ts';
import { badInput, wholeNumber } from './support/parameters.ts';
import { columns, decimal, records, text } from './support/records.ts';
import { withScratch } from './support/scratch.ts';

/** By item: one rating of it, with everything that the same user has rated. */
const ratings = { key: Text, value: struct({ user: Text, rating: Double, basket: arrayOf(Text) }) };
/** By user: a part of an item's score. */
const scores = { key: Text, value: struct({ item: Text, score: Double, isRated: Bool }) };

export const gatherBaskets = defineJob({
  name: 'recommend: baskets',
  inputFormat: records(columns({ user: text, item: text, rating: decimal })),
  mapOutput: { key: Text, value: struct({ item: Text, rating: Double }) },
  output: ratings,
  outputFormat: sequenceFileOutput(),
  map: (_offset, { user, item, rating }, context) => context.write(user, { item, rating }),
  reduce(user, values, context) {
    const rated = new Map<string, number>();
    for (const { item, rating } of values) {
      if (rated.has(item)) throw badInput(`${user} has rated ${item} twice`);
      rated.set(item, rating);
    }
    const basket = [...rated.keys()];
    for (const [item, rating] of rated) context.write(item, { user, rating, basket });
  },
});

export const scoreNeighbours = defineJob({
  name: 'recommend: scores',
  inputFormat: sequenceFileInput(ratings),
  mapOutput: ratings,
  output: scores,
  outputFormat: sequenceFileOutput(),
  reduce(ratedItem, values, context) {
    const together = new Map<string, number>();
    const ratingByUser = new Map<string, number>();
    for (const { user, rating, basket } of values) {
      ratingByUser.set(user, rating);
      for (const item of basket) together.set(item, (together.get(item) ?? 0) + 1);
    }
    for (const [user, rating] of ratingByUser) {
      for (const [item, count] of together) {
        context.write(user, { item, score: rating * count, isRated: item === ratedItem });
      }
    }
  },
});

export const pickBest = defineJob((conf) => {
  const count = Number(conf.get('recommend.count'));
  return defineJob({
    name: 'recommend: best',
    inputFormat: sequenceFileInput(scores),
    mapOutput: scores,
    output: { key: Text, value: struct({ name: Text, score: Double }) },
    reduce(user, parts, context) {
      const totals = new Map<string, number>();
      const rated = new Set<string>();
      for (const { item, score, isRated } of parts) {
        totals.set(item, (totals.get(item) ?? 0) + score);
        if (isRated) rated.add(item);
      }
      const best = new Best(count);
      for (const [name, score] of totals) if (!rated.has(name)) best.add({ name, score });
      for (const entry of best.highestFirst()) context.write(user, entry);
    },
  });
});

export const main: Main = async (driver) => {
  const [input, output, count = '3'] = driver.args;
  const conf = { 'recommend.count': wholeNumber('COUNT', count) };
  await withScratch(driver, output, async (scratch) => {
    await driver.run(gatherBaskets, { input, output: `${scratch}/baskets` });
    await driver.run(scoreNeighbours, { input: `${scratch}/baskets`, output: `${scratch}/scores` });
    await driver.run(pickBest, { input: `${scratch}/scores`, output, conf });
  });
};
