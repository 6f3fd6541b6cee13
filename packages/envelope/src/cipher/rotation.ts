import { createPrivateKey, createPublicKey, diffieHellman, type KeyObject } from 'node:crypto';
import { bigEndian, concat, fromHex } from '../bytes.ts';
import type { VersionedKey } from '../model.ts';
import { derive } from './suites.ts';

// node:crypto takes raw X25519 keys only inside these DER wrappers (RFC 8410).
const PRIVATE_PREFIX = fromHex('302e020100300506032b656e04220420');
const PUBLIC_PREFIX = fromHex('302a300506032b656e032100');

export interface KeyPair {
  readonly privateKey: KeyObject;
  readonly publicKey: Uint8Array;
}

export function keyPairFrom(random32: Uint8Array): KeyPair {
  const der = Buffer.from(concat(PRIVATE_PREFIX, random32));
  const privateKey = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
  const { x = '' } = createPublicKey(privateKey).export({ format: 'jwk' });
  return { privateKey, publicKey: Buffer.from(x, 'base64url') };
}

/** Undefined for a public key of low order, whose all-zero result OpenSSL refuses. */
export function sharedSecret(own: KeyPair, otherPublic: Uint8Array): Uint8Array | undefined {
  const der = Buffer.from(concat(PUBLIC_PREFIX, otherPublic));
  try {
    const publicKey = createPublicKey({ key: der, format: 'der', type: 'spki' });
    return diffieHellman({ privateKey: own.privateKey, publicKey });
  } catch {
    return undefined;
  }
}

export interface Exchange {
  readonly handle: string;
  readonly version: number;
  readonly serverPublic: Uint8Array;
  readonly devicePublic: Uint8Array;
  readonly shared: Uint8Array;
}

export function rotatedKey(old: VersionedKey, exchange: Exchange): VersionedKey {
  const { handle, version, serverPublic, devicePublic, shared } = exchange;
  const inputs = [old.bytes, fromHex(handle), bigEndian(version, 4), serverPublic, devicePublic, shared];
  return { version, bytes: derive('rotate', inputs) };
}
