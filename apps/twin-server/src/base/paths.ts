import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function findRoot(folder: string): string {
  if (existsSync(join(folder, 'package.json')) && existsSync(join(folder, 'firmware'))) return folder;
  if (dirname(folder) === folder)
    throw new Error('This installation is incomplete: it has no firmware folder.');
  return findRoot(dirname(folder));
}

const root = findRoot(dirname(fileURLToPath(import.meta.url)));

/** A path inside the checkout or the installed package, which share one layout. */
export function shippedPath(...segments: string[]): string {
  return join(root, ...segments);
}
