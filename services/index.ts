export { openFileSystems } from './cli/file-systems.ts';
export type { Lab, LabCheck, Words, Workbench } from './cli/lab/lab.ts';
export { Configuration } from './common/config/configuration.ts';
export { HadoopError } from './common/errors.ts';
export type * from './common/fs/file-system.ts';
export type { FileSystems } from './common/fs/file-systems.ts';
export * from './mapreduce/api/index.ts';
export * from './mapreduce/formats/index.ts';
export type * from './mapreduce/client/driver.ts';
