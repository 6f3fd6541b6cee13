import { closeSync, fsyncSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** A power cut leaves the old content or the new, never a mixture. */
export function replaceFile(
  path: string,
  content: string | Uint8Array,
  { mode = 0o600, draft = `${path}.new` } = {},
): void {
  flushed(openSync(draft, 'w', mode), (file) => writeFileSync(file, content));
  renameSync(draft, path);
  if (process.platform !== 'win32') flushed(openSync(dirname(path), 'r'));
}

/** Runs `write`, waits until the file is on disk, and closes it. */
export function flushed(file: number, write?: (file: number) => void): void {
  try {
    write?.(file);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}
