import { onTestFinished } from 'vitest';
import { openFileSystems } from '../../../services/cli/file-systems.ts';

/** A client for the current test. */
export async function hdfsOf({ conf }) {
  const fileSystems = openFileSystems(conf);
  onTestFinished(() => fileSystems.close());
  return (await fileSystems.resolve('/')).fs;
}
