// Writes the sort benchmark's rows, the same bytes as Hadoop's TeraGen: a random key, the row's number, and filler.
import { DataInput, defineJob, generatedInput, type Main, type RangeSplit } from 'tusker';
import { wholeNumber } from './support/parameters.ts';
import { KEY_BYTES, ROW_BYTES, teraOutput, teraRows } from './support/tera-formats.ts';
import { TeraRandom } from './support/tera-random.ts';

const HEX_DIGITS = Buffer.from('0123456789ABCDEF');
const ZEROS_BY_SUFFIX: Record<string, number> = { k: 3, m: 6, b: 9, t: 12 };

const NUMBER_END = 44;
const FILLER_START = 48;

/** One row, filled again for each record. Its fixed bytes are written once. */
class Row {
  private readonly bytes = Buffer.alloc(ROW_BYTES, '0');
  private readonly random = new Uint8Array(16);
  readonly key = new DataInput().reset(this.bytes, 0, KEY_BYTES);
  readonly value = new DataInput().reset(this.bytes, KEY_BYTES);

  constructor(private readonly generator: TeraRandom) {
    this.bytes.write('0011', KEY_BYTES, 'hex');
    this.bytes.write('8899aabb', NUMBER_END, 'hex');
    this.bytes.write('ccddeeff', ROW_BYTES - 4, 'hex');
  }

  fill(number: number): void {
    const { bytes, random } = this;
    this.generator.next(random);
    for (let at = 0; at < KEY_BYTES; at++) bytes[at] = random[at];
    for (let at = NUMBER_END - 1; number > 0; at--, number = Math.floor(number / 16)) {
      bytes[at] = HEX_DIGITS[number & 15];
    }
    // The rest of the random number, in hexadecimal, with each digit four times.
    for (let index = KEY_BYTES, at = FILLER_START; index < random.length; index++, at += 8) {
      this.value.view.setInt32(at, HEX_DIGITS[random[index] >> 4] * 0x01010101);
      this.value.view.setInt32(at + 4, HEX_DIGITS[random[index] & 15] * 0x01010101);
    }
  }
}

export const generate = defineJob((conf) =>
  defineJob({
    name: 'TeraGen',
    reducers: 0,
    inputFormat: generatedInput(Number(conf.get('mapreduce.terasort.num-rows'))),
    mapOutput: teraRows,
    outputFormat: teraOutput,
    map: {
      setup: ({ split }) => new Row(new TeraRandom((split as RangeSplit).first)),
      each(number, _nothing, context, row) {
        row.fill(number);
        context.write(row.key, row.value);
      },
    },
  }),
);

export const main: Main = async (driver) => {
  const [count, output] = driver.args;
  const digits = count.replace(/(?<=^\d+)[kmbt]$/, (suffix) => '0'.repeat(ZEROS_BY_SUFFIX[suffix]));
  await driver.run(generate, {
    output,
    conf: { 'mapreduce.terasort.num-rows': wholeNumber('ROWS', digits, 0) },
  });
};
