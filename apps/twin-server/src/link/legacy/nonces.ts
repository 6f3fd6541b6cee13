import { createHmac } from 'node:crypto';
import type { LargeCollection, Reader, Transaction } from '../../storage/contract/collection.ts';

const MARKS_PER_BUCKET = 1024;
/** Eight bytes in base64url. */
const MARK_LENGTH = 11;

/**
 * The nonces that each device has used: about its last 250,000, in 3 MB at most. It is in the vault,
 * so that restoring twin data makes no old message new again. A bucket is its marks, oldest first.
 */
export const legacyNonces: LargeCollection<string, string | null> = {
  name: 'legacy-nonces',
  inVault: true,
  large: true,
  apply: (marks = '', mark) =>
    mark === null ? undefined : (marks + mark).slice(-MARK_LENGTH * MARKS_PER_BUCKET),
};

export interface NonceMark {
  readonly bucket: string;
  readonly mark: string;
}

/** Keyed, so that a device with a new key may count from zero again, and one with the old key may not. */
export function markOf(thingId: string, key: Uint8Array, nonce: Uint8Array): NonceMark {
  const digest = createHmac('sha256', key).update(nonce).digest();
  return { bucket: `${thingId}/${digest[0]}`, mark: digest.subarray(1, 9).toString('base64url') };
}

export function isSpent(vault: Reader, { bucket, mark }: NonceMark): boolean {
  return vault.get(legacyNonces, bucket)?.includes(mark) ?? false;
}

/** False if the nonce was spent already. */
export function spend(transaction: Transaction, nonce: NonceMark): boolean {
  if (isSpent(transaction, nonce)) return false;
  transaction.write(legacyNonces, nonce.bucket, nonce.mark);
  return true;
}
