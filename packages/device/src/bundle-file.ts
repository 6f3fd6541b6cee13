import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { type Bundle, BundleError, MAX_BUNDLE_BYTES, parseBundle } from '@twinseal/envelope';
import { isLockedBundle, unlockBundle } from './locked-bundle.ts';

/** A passphrase, or a way to ask for one that is used only if the bundle is protected. */
export type Passphrase = string | (() => Promise<string | undefined>) | undefined;

/** Reads a bundle from a file, plain or protected. Every fault is a `BundleError` that names the file. */
export async function readBundle(path: string, passphrase?: Passphrase): Promise<Bundle> {
  try {
    const source = await text(createReadStream(path, { end: MAX_BUNDLE_BYTES }));
    const parsed = parseQuietly(source);
    if (!isLockedBundle(parsed)) return parseBundle(source);
    const given = typeof passphrase === 'function' ? await passphrase() : passphrase;
    if (given === undefined) throw new BundleError('This bundle is protected, and no passphrase was given.');
    return await unlockBundle(parsed, given);
  } catch (error) {
    if (error instanceof BundleError) throw new BundleError(`${path}: ${error.message}`);
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new BundleError(
      code === 'ENOENT' ? `${path}: there is no such file.` : `${path} cannot be read (${code}).`,
    );
  }
}

function parseQuietly(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}
