import { existsSync, readdirSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { illegalArgument } from '../../common/errors.ts';
import { packageFile } from '../../common/package-files.ts';
import { didYouMean } from '../../common/suggest.ts';
import { bundleProgram } from '../../mapreduce/client/bundle-program.ts';
import { loadApi, loadBundle } from '../mapreduce/programs.ts';
import type { Lab } from './lab.ts';

const DEFINITION = 'lab.ts';

export interface LabFolder {
  readonly path: string;
  /** The folder's name without the number that orders it. */
  readonly name: string;
}

const words = z.object({ en: z.string(), zh: z.string().optional() });
const labShape = z.object({
  title: words,
  setUp: z.function().optional(),
  restore: z.function().optional(),
  checks: z.array(z.object({ id: z.string(), title: words, hint: words, verify: z.function() })).min(1),
});

const isLab = (path: string): boolean => existsSync(join(path, DEFINITION));

const folderAt = (path: string): LabFolder => ({ path, name: basename(path).replace(/^\d+-(?=.)/, '') });

export function shippedLabs(): LabFolder[] {
  const root = packageFile('docs/labs');
  return readdirSync(root)
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => join(root, name))
    .filter(isLab)
    .map(folderAt);
}

/** Takes a shipped lab's name, or the path of any lab's folder. */
export function findLab(wanted: string): LabFolder {
  const shipped = shippedLabs();
  const found = shipped.find(({ name, path }) => wanted === name || wanted === basename(path));
  if (found) return found;
  if (isLab(wanted)) return folderAt(resolve(wanted));
  const names = shipped.map(({ name }) => name);
  const hint = didYouMean(wanted, names) ?? `The labs: ${names.join(', ')}`;
  throw illegalArgument(`"${wanted}" is neither a lab's name nor a folder with a ${DEFINITION}. ${hint}`);
}

export async function loadLab({ path }: LabFolder): Promise<Lab<unknown>> {
  const source = join(path, DEFINITION);
  const scratch = await mkdtemp(join(tmpdir(), 'tusker-lab-'));
  try {
    const bundle = join(scratch, 'lab.mjs');
    await bundleProgram(source, bundle, Object.keys(await loadApi()));
    const lab = (await loadBundle(bundle)).default;
    const { error } = labShape.safeParse(lab);
    if (error) throw illegalArgument(`${source} must export a lab by default:\n${z.prettifyError(error)}`);
    return lab as Lab<unknown>;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
