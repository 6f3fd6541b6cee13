import { Ascon } from 'ascon-js';
import type { LegacyVariant } from '../../core/devices/schemas.ts';

export interface LegacyKey {
  readonly variant: LegacyVariant;
  readonly key: Uint8Array;
  readonly associatedData: Uint8Array;
}

const VARIANTS = { 'ascon-128': 'Ascon-128', 'ascon-128a': 'Ascon-128a' } as const;

/** Ascon v1.2. Returns the ciphertext and its tag. */
export function sealLegacy(
  { variant, key, associatedData }: LegacyKey,
  nonce: Uint8Array,
  plaintext: Uint8Array,
): Uint8Array {
  return Ascon.encrypt(key, nonce, plaintext, { variant: VARIANTS[variant], associatedData });
}

/** Undefined when the tag does not verify. */
export function openLegacy(
  { variant, key, associatedData }: LegacyKey,
  nonce: Uint8Array,
  sealed: Uint8Array,
): Uint8Array | undefined {
  try {
    return Ascon.decrypt(key, nonce, sealed, { variant: VARIANTS[variant], associatedData });
  } catch {
    return undefined;
  }
}
