import { createCipheriv, createDecipheriv, randomBytes, scrypt } from 'node:crypto';
import { type Bundle, BundleError, parseBundle } from '@twinseal/envelope';

const FORMAT = 'twinseal-locked-bundle';
const MAX_PASSPHRASE_BYTES = 1024;
// Version 1 fixes the cost (32 MiB, about 0.3 s), so that a file cannot ask for more.
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 2 ** 20 };

/** A bundle under a passphrase: scrypt, then AES-256-GCM. Binary fields are base64. */
export interface LockedBundle {
  readonly format: typeof FORMAT;
  readonly version: 1;
  readonly salt: string;
  readonly nonce: string;
  /** The bundle's JSON, encrypted, and the 16-byte tag. */
  readonly sealed: string;
}

export function isLockedBundle(value: unknown): value is LockedBundle {
  return typeof value === 'object' && value !== null && 'format' in value && value.format === FORMAT;
}

export async function lockBundle(bundle: Bundle, passphrase: string): Promise<LockedBundle> {
  const salt = randomBytes(16);
  const nonce = randomBytes(12);
  const cipher = createCipheriv('aes-256-gcm', await stretch(passphrase, salt), nonce);
  const sealed = Buffer.concat([cipher.update(JSON.stringify(bundle)), cipher.final(), cipher.getAuthTag()]);
  return {
    format: FORMAT,
    version: 1,
    salt: salt.toString('base64'),
    nonce: nonce.toString('base64'),
    sealed: sealed.toString('base64'),
  };
}

export async function unlockBundle(locked: LockedBundle, passphrase: string): Promise<Bundle> {
  if (locked.version !== 1) throw new BundleError('This protected bundle needs a newer Twinseal.');
  const bytes = (field: unknown): Buffer => Buffer.from(typeof field === 'string' ? field : '', 'base64');
  const key = await stretch(passphrase, bytes(locked.salt));
  const sealed = bytes(locked.sealed);
  let text: string;
  try {
    const cipher = createDecipheriv('aes-256-gcm', key, bytes(locked.nonce), { authTagLength: 16 });
    cipher.setAuthTag(sealed.subarray(-16));
    text = Buffer.concat([cipher.update(sealed.subarray(0, -16)), cipher.final()]).toString();
  } catch {
    throw new BundleError('The passphrase is wrong, or the protected bundle is damaged.');
  }
  return parseBundle(text);
}

function stretch(passphrase: string, salt: Buffer): Promise<Buffer> {
  if (passphrase === '' || Buffer.byteLength(passphrase) > MAX_PASSPHRASE_BYTES) {
    throw new BundleError(`A passphrase must have 1 to ${MAX_PASSPHRASE_BYTES} bytes.`);
  }
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they compose accents.
    scrypt(passphrase.normalize('NFKC'), salt, 32, COST, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}
