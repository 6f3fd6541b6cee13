import { readFileSync } from 'node:fs';
import { type Bundle, BundleError, bundleKeyId, type VersionedKey } from '@twinseal/envelope';
import { replaceFile } from './files.ts';

/** Where a device keeps the keys that rotations give it, newest first. */
export interface KeyStore {
  /** Empty until the first rotation. */
  load(): readonly VersionedKey[];
  /** Returns once the keys would survive a power cut, or throws and keeps the old ones. */
  save(keys: readonly VersionedKey[]): void;
}

/** For devices that end with the process, such as simulated ones whose bundle can be fetched again. */
export function keysInMemory(): KeyStore {
  return { load: () => [], save: () => undefined };
}

const FORMAT = 'twinseal-state';

/** The C application's POSIX port reads and writes the same file. */
export function keysInFile(path: string, bundle: Bundle): KeyStore {
  const id = bundleKeyId(bundle);
  return {
    load() {
      const state = readState(path);
      // A file from another bundle is left over from before a re-issue.
      return state?.bundleKeyId === id ? state.keys : [];
    },
    save(keys) {
      const entries = keys.map(({ version, bytes }) => ({
        keyVersion: version,
        key: Buffer.from(bytes).toString('hex'),
      }));
      replaceFile(
        path,
        `${JSON.stringify({ format: FORMAT, version: 1, bundleKeyId: id, keys: entries })}\n`,
      );
    },
  };
}

function readState(path: string): { bundleKeyId: unknown; keys: VersionedKey[] } | undefined {
  try {
    const state = JSON.parse(readFileSync(path, 'utf8'));
    if (state.format !== FORMAT || state.version !== 1) throw new TypeError();
    return { bundleKeyId: state.bundleKeyId, keys: state.keys.map(readKey) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return undefined;
    throw new BundleError(
      code === undefined
        ? `${path} is damaged, or from a newer Twinseal. Delete it and download the current bundle.`
        : `${path}, which holds the device's rotated keys, cannot be read (${code}).`,
    );
  }
}

function readKey({ keyVersion, key }: { keyVersion: number; key: string }): VersionedKey {
  if (keyVersion !== keyVersion >>> 0 || !/^[0-9a-f]{32}$/.test(key)) throw new TypeError();
  return { version: keyVersion, bytes: Buffer.from(key, 'hex') };
}
