import { createPublicKey, type KeyObject } from 'node:crypto';
import { concat, toHex } from '../bytes.ts';

/** A point of P-256: `0x04 ‖ x(32) ‖ y(32)`. */
export const RELEASE_KEY_BYTES = 65;

/** The public key of a PEM text, as devices pin it. Throws, naming the cause, for any other text. */
export function readReleaseKey(pem: string): Uint8Array {
  if (pem.includes('PRIVATE KEY-----'))
    throw new TypeError('This is the private release key. Give its public half, the file that ends in .pub.');
  try {
    return releaseKeyOf(createPublicKey(pem.trim()));
  } catch {
    throw new TypeError('This is not a release key, which is a P-256 public key in PEM.');
  }
}

/** Takes either half of a key pair. */
export function releaseKeyOf(key: KeyObject): Uint8Array {
  const { crv, x = '', y = '' } = key.export({ format: 'jwk' });
  if (crv !== 'P-256') throw new TypeError('A release key is on the curve P-256.');
  return concat(Uint8Array.of(4), Buffer.from(x, 'base64url'), Buffer.from(y, 'base64url'));
}

/** Throws if the bytes are no point of the curve. */
export function keyObjectOf(releaseKey: Uint8Array): KeyObject {
  if (releaseKey.length !== RELEASE_KEY_BYTES || releaseKey[0] !== 4)
    throw new TypeError('not a release key');
  const part = (start: number): string =>
    Buffer.from(releaseKey.subarray(start, start + 32)).toString('base64url');
  return createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x: part(1), y: part(33) } });
}

/** Names a key in reports and for people: the first 8 bytes of x, in hex. */
export function releaseKeyId(releaseKey: Uint8Array): string {
  return toHex(releaseKey.subarray(1, 9));
}
