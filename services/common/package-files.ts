import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The path of a file that ships with Tusker, such as `packageFile('dist/tusker.js')`, from source or bundle. */
export function packageFile(...segments: string[]): string {
  let root = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(root, 'package.json'))) {
    if (dirname(root) === root) throw new Error("Tusker's package.json is missing: install Tusker again");
    root = dirname(root);
  }
  return join(root, ...segments);
}
