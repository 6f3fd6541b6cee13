import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';

/** A secret as it is stored. Only `Secrets.unwrap`, with the same purpose, gives it back. */
export type Wrapped = string;

/** Encrypts secrets for storage. `purpose` says whose secret it is, so that it cannot be moved to another record. */
export interface Secrets {
  wrap(purpose: string, secret: Uint8Array): Wrapped;
  unwrap(purpose: string, wrapped: Wrapped): Buffer;
}

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** AES-256-GCM under a random nonce, as base64url of nonce, ciphertext and tag. */
export function encrypt(key: Uint8Array, purpose: string, secret: Uint8Array): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(purpose));
  return Buffer.concat([nonce, cipher.update(secret), cipher.final(), cipher.getAuthTag()]).toString(
    'base64url',
  );
}

/** Undefined when the key or the purpose is another, or the text was altered. */
export function decrypt(key: Uint8Array, purpose: string, text: string): Buffer | undefined {
  const bytes = Buffer.from(text, 'base64url');
  if (bytes.length < NONCE_BYTES + TAG_BYTES) return undefined;
  const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, NONCE_BYTES))
    .setAAD(Buffer.from(purpose))
    .setAuthTag(bytes.subarray(-TAG_BYTES));
  try {
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
  } catch {
    return undefined;
  }
}
