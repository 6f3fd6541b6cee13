import { createPrivateKey, createPublicKey, diffieHellman, type KeyObject } from 'node:crypto';
import { bigEndian, concat, fromHex } from '../bytes.ts';
import type { VersionedKey } from '../model.ts';
import { derive } from './suites.ts';

// node:crypto takes a raw X25519 private key only inside this DER wrapper (RFC 8410).
const PRIVATE_PREFIX = fromHex('302e020100300506032b656e04220420');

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
  const x = Buffer.from(otherPublic).toString('base64url');
  try {
    const publicKey = createPublicKey({ key: { kty: 'OKP', crv: 'X25519', x }, format: 'jwk' });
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
