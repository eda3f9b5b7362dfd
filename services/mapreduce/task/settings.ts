import { codecSetting } from '../../common/codecs/index.ts';
import type { Compression } from '../../common/codecs/index.ts';
import type { Configuration } from '../../common/config/configuration.ts';
import { booleanSetting, integerSetting, type Setting } from '../../common/config/setting.ts';

export function rangeSetting(key: string, fallback: number, least: number, most: number): Setting<number> {
  const setting = integerSetting(key, fallback);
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

/** How many files one merge reads at once. */
export const mergeFactor = rangeSetting('mapreduce.task.io.sort.factor', 100, 2, 10_000);

const compressesMapOutput = booleanSetting('mapreduce.map.output.compress', false);
const mapOutputCodec = codecSetting('mapreduce.map.output.compress.codec');

export function sortBytes(conf: Configuration): number {
  return conf.get(sortMegabytes) * 2 ** 20;
}

export async function mapOutputCompression(conf: Configuration): Promise<Compression | undefined> {
  return conf.get(compressesMapOutput) ? conf.get(mapOutputCodec).load() : undefined;
}
