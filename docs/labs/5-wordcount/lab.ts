import type { Lab } from 'tusker';
import { asText, tally } from '../sample-data.ts';

const TEXTS = {
  'dawn.txt': ['At dawn the herd moves. The herd is thirsty!', '', 'Dust, dust, and more DUST.'],
  'dusk.txt': ['At dusk: water.', 'The calves drink first; then the herd (all 12) drinks.'],
};

const words = Object.values(TEXTS)
  .flat()
  .flatMap((line) => line.toLowerCase().match(/[a-z]+/g) ?? []);

export default {
  title: { en: 'WordCount in TypeScript, Python and Java', zh: '用 TypeScript、Python 和 Java 写 WordCount' },
  async setUp(bench) {
    for (const [name, lines] of Object.entries(TEXTS)) await bench.put(`input/${name}`, asText(lines));
  },
  checks: ['TypeScript', 'Python', 'Java'].map((language) => {
    const id = language.toLowerCase();
    return {
      id,
      title: { en: `${language} gives the right counts`, zh: `${language} 的统计结果正确` },
      hint: {
        en: `A word is a run of letters, in lower case. Remove labs/wordcount/${id} before each new try.`,
        zh: `单词是连续的字母，并转为小写。每次重试前先删除 labs/wordcount/${id}。`,
      },
      verify: (bench) => bench.expectOutput(id, tally(words)),
    };
  }),
} satisfies Lab;
