import { readFile, stat } from 'node:fs/promises';
import { readReleaseKey } from '@twinseal/envelope';
import { messageOf, SetupError } from '../errors.ts';

const MAX_KEY_FILE_BYTES = 16 * 1024;

export async function readKeyFile(path: string): Promise<string> {
  const file = await stat(path);
  if (file.isDirectory() || file.size > MAX_KEY_FILE_BYTES)
    throw new SetupError(`${path} is not a release key. Make one with: twinseal firmware keygen FILE`);
  return readFile(path, 'utf8');
}

/** Reads a `.pub` file of `twinseal firmware keygen`. */
export async function readReleaseKeyFile(path: string): Promise<{ pem: string; releaseKey: Uint8Array }> {
  const pem = await readKeyFile(path);
  try {
    return { pem, releaseKey: readReleaseKey(pem) };
  } catch (error) {
    throw new SetupError(`${path}: ${messageOf(error)}`);
  }
}
