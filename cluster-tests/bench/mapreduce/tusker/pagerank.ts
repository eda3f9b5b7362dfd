// Ranks are whole millionths, so that sums in any order are equal.
import { defineJob, Int, Long, oneOf, Text, type Main } from 'tusker';

const ROUNDS = 5;

export const round = defineJob({
  mapOutput: { key: Int, value: oneOf({ share: Long, links: Text }) },
  output: { key: Int, value: Text },
  map(_offset, line, context) {
    const [page, rank, links] = line.split('\t');
    const targets = links.split(',');
    const share = Math.floor((Number(rank) * 85) / (100 * targets.length));
    context.write(Number(page), { tag: 'links', value: links });
    for (const target of targets) context.write(Number(target), { tag: 'share', value: share });
  },
  reduce(page, messages, context) {
    let rank = 150_000;
    let links = '';
    for (const message of messages) {
      if (message.tag === 'share') rank += message.value;
      else links = message.value;
    }
    context.write(page, `${rank}\t${links}`);
  },
});

export const main: Main = async (driver) => {
  let [input] = driver.args;
  for (let number = 1; number <= ROUNDS; number++) {
    const output = number === ROUNDS ? driver.args[1] : `${driver.args[1]}-${number}`;
    await driver.run(round, { input, output });
    input = output;
  }
};
