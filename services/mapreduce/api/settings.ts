import { booleanSetting, integerSetting, listSetting, textSetting } from '../../common/config/setting.ts';

export const jobId = textSetting('mapreduce.job.id', '');
export const jobName = textSetting('mapreduce.job.name');
export const reduceCount = integerSetting('mapreduce.job.reduces', 1);

/** Comma-separated paths or globs. */
export const inputPaths = textSetting('mapreduce.input.fileinputformat.inputdir');
export const outputDirectory = textSetting('mapreduce.output.fileoutputformat.outputdir');

/** False gives the old API's split sizes and its `part-00000` names, as Streaming has them. */
export const usesNewApi = booleanSetting('mapred.mapper.new-api', true);

export const cacheFiles = listSetting('mapreduce.job.cache.files', '');
export const cacheArchives = listSetting('mapreduce.job.cache.archives', '');

export const maxCounters = integerSetting('mapreduce.job.counters.max', 120);
export const maxCounterGroups = integerSetting('mapreduce.job.counters.groups.max', 50);
