import { choiceSetting, integerSetting, sizeSetting, verbatimSetting } from '../../common/config/setting.ts';

export const keyValueSeparator = verbatimSetting(
  'mapreduce.input.keyvaluelinerecordreader.key.value.separator',
  '\t',
);
export const linesPerMap = integerSetting('mapreduce.input.lineinputformat.linespermap', 1);
export const maxCombinedSplitBytes = sizeSetting('mapreduce.input.fileinputformat.split.maxsize', '128m');
export const requestedMaps = integerSetting('mapreduce.job.maps', 2);

export const sequenceFileCompression = choiceSetting(
  'mapreduce.output.fileoutputformat.compress.type',
  ['NONE', 'RECORD', 'BLOCK'],
  'RECORD',
);
export const sequenceFileBlockBytes = sizeSetting('io.seqfile.compress.blocksize', 1_000_000);
