// A first key that a device and the server agree on, so that no bundle holds it (docs/set-up.md).
import { SUITE_NAMES, type SuiteName } from '../bundle.ts';
import { fromHex } from '../bytes.ts';
import { type KeyPair, sharedSecret } from './rotation.ts';
import { derive } from './suites.ts';

export interface EnrolmentTerms {
  readonly handle: string;
  readonly suite: SuiteName;
  readonly serverPublic: Uint8Array;
  readonly devicePublic: Uint8Array;
}

/** Either end gives its own pair. Undefined if the other's public key is of low order. */
export function enrolledKey(
  end: 'device' | 'server',
  own: KeyPair,
  terms: EnrolmentTerms,
): Uint8Array | undefined {
  const { handle, suite, serverPublic, devicePublic } = terms;
  const shared = sharedSecret(own, end === 'device' ? serverPublic : devicePublic);
  const suiteNumber = Uint8Array.of(SUITE_NAMES.indexOf(suite));
  return shared && derive('enrol', [shared, serverPublic, devicePublic, fromHex(handle), suiteNumber]);
}
