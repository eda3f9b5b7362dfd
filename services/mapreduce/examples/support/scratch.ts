import { randomUUID } from 'node:crypto';
import type { Driver } from 'tusker';
import { badInput } from './parameters.ts';

/** For a job whose part file goes into the next job's DistributedCache, by its plain name. */
export const UNCOMPRESSED = { 'mapreduce.output.fileoutputformat.compress': false };

/** Runs a series of jobs that ends in `output`, with a directory beside it for what lies between them. */
export async function withScratch(
  driver: Driver,
  output: string,
  runJobs: (scratch: string) => Promise<unknown>,
): Promise<void> {
  const { fs, path } = await driver.fileSystems.resolve(output);
  // The last job would find this out too, but only after all the others had run.
  if (await fs.status(path)) throw badInput(`Output directory ${fs.uri}${path} already exists`);
  const scratch = `${path}-temp-${randomUUID().slice(0, 8)}`;
  try {
    await runJobs(fs.uri + scratch);
  } finally {
    await fs.delete(scratch, { recursive: true });
  }
}
