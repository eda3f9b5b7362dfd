// The k highest scores, lowest first. The top k of all lie among each map's own top k, so one reducer is enough.
import { Long, Null, Text, defineJob, struct } from 'tusker';
import { Best } from './support/best.ts';
import { wholeNumber } from './support/parameters.ts';
import { columns, integer, records, text } from './support/records.ts';

export default defineJob((conf) => {
  const k = wholeNumber('top.k', conf.get('top.k') ?? '10');
  return defineJob({
    name: 'top k',
    reducers: 1,
    inputFormat: records(columns({ name: text, score: integer })),
    mapOutput: { key: Null, value: struct({ name: Text, score: Long }) },
    map: {
      setup: () => new Best(k),
      each: (_offset, entry, _context, best) => best.add(entry),
      cleanup(context, best) {
        for (const entry of best.highestFirst()) context.write(null, entry);
      },
    },
    reduce(_key, candidates, context) {
      const best = new Best(k);
      for (const entry of candidates) best.add(entry);
      for (const entry of best.highestFirst().reverse()) context.write(null, entry);
    },
  });
});
