import { defineJob, Int, sum, Text } from '../../../services/index.ts';
import { Process } from '../world/process.ts';

const WORDS = ['ant', 'bee', 'cat', 'dog', 'éléphant', 'fox', 'gnu', '象'];
const SLOWEST_TASK_MS = 150;

/** User code takes time, and a fault may make it hang or throw. */
async function work({ attemptId }) {
  const process = Process.current;
  process.log.debug(`Running ${attemptId}`);
  await process.sleep(process.platform.random.next() * SLOWEST_TASK_MS);
  await process.mishap?.();
}

const wordCount = defineJob({
  mapOutput: { key: Text, value: Int },
  map: {
    setup: work,
    each(_offset, line, context) {
      context.counter('test', 'lines').increment();
      for (const word of line.split(' ')) context.write(word, 1);
    },
  },
  reduce: { setup: work, each: sum },
});

export const PROGRAM = { name: 'word count', exports: { wordCount }, code: { builtIn: 'word count' } };

export function randomLines(world) {
  const line = () => Array.from({ length: world.between(1, 4) }, () => world.pick(WORDS)).join(' ');
  return Array.from({ length: world.between(8, 16) }, line);
}

/** The sorted lines that a run without faults gives. */
export function expectedOutput(lines, reduces) {
  const words = lines.flatMap((line) => line.split(' '));
  if (reduces === 0) return words.map((word) => `${word}\t1`).sort();
  return [...new Set(words)].map((word) => `${word}\t${words.filter((each) => each === word).length}`).sort();
}
