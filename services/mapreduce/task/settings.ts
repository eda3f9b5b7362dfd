import { codecSetting } from '../../common/codecs/index.ts';
import type { Compression } from '../../common/codecs/index.ts';
import type { Configuration } from '../../common/config/configuration.ts';
import { booleanSetting, integerSetting, numberSetting, type Setting } from '../../common/config/setting.ts';

export function rangeSetting(key: string, fallback: number, least: number, most: number): Setting<number> {
  return within(integerSetting(key, fallback), least, most);
}

function within(setting: Setting<number>, least: number, most: number): Setting<number> {
  return {
    ...setting,
    parse(text) {
      const value = setting.parse(text);
      if (value < least || value > most) throw new Error(`expected a number from ${least} to ${most}`);
      return value;
    },
  };
}

/** A map's buffer, and as much again for the map outputs that a reduce keeps in memory. */
export const sortMegabytes = rangeSetting('mapreduce.task.io.sort.mb', 100, 1, 1536);

const spillFraction = within(numberSetting('mapreduce.map.sort.spill.percent', 1), 0.01, 1);

/** How many files one merge reads at once. */
export const mergeFactor = rangeSetting('mapreduce.task.io.sort.factor', 100, 2, 10_000);

const compressesMapOutput = booleanSetting('mapreduce.map.output.compress', false);
const mapOutputCodec = codecSetting('mapreduce.map.output.compress.codec');

export function sortBytes(conf: Configuration): number {
  return conf.get(sortMegabytes) * 2 ** 20;
}

/** No second thread fills the buffer during a spill, so by default there is no reason to spill before it is full. */
export function spillBytes(conf: Configuration): number {
  return Math.ceil(sortBytes(conf) * conf.get(spillFraction));
}

export async function mapOutputCompression(conf: Configuration): Promise<Compression | undefined> {
  return conf.get(compressesMapOutput) ? conf.get(mapOutputCodec).load() : undefined;
}
