import { records, type Transaction } from '../../storage/contract/collection.ts';
import { record as audit } from '../audit/audit.ts';
import type { Wrapped } from '../keys/wrapping.ts';
import type { LegacyVariant } from './schemas.ts';

export interface LegacyRecord {
  readonly thingId: string;
  /** Never sent by the device. It picks the partition, and is its user name on the embedded broker. */
  readonly handle: string;
  readonly variant: LegacyVariant;
  readonly key: Wrapped;
  /** In hex. Absent when each message brings its own nonce. */
  readonly fixedNonce?: string | undefined;
  /** SHA-256 in hex. The password is random, so a slow hash would add nothing. */
  readonly passwordHash: string;
  readonly feature: string;
  readonly mapping: Readonly<Record<string, string>>;
  readonly topic: string;
  readonly commandTopic: string;
  /** When it was imported, and by which subject. */
  readonly importedAt: number;
  readonly owner: string;
}

/** In the vault, by thing id. */
export const legacyRecords = records<LegacyRecord>('legacy-devices', { inVault: true });

export function legacyKeyPurpose(handle: string): string {
  return `legacy-key/${handle}`;
}

/** False if the thing had none. Its spent nonces stay, in case the same key is imported again. */
export function eraseLegacyKey(transaction: Transaction, actor: string, thingId: string): boolean {
  if (!transaction.get(legacyRecords, thingId)) return false;
  transaction.write(legacyRecords, thingId, null);
  audit(transaction, { actor, action: 'legacy.remove', thingId });
  return true;
}
