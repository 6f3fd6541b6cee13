import { randomBytes } from 'node:crypto';
import type { SuiteName } from '@twinseal/envelope';
import { deviceRecords } from '../../core/devices/record.ts';
import type { Secrets, Wrapped } from '../../core/keys/wrapping.ts';
import { type Reader, records } from '../../storage/contract/collection.ts';

export const HOUR_MS = 3_600_000;

export interface GroupMember {
  readonly thingId: string;
  /** The bundle and key that the seed is dealt to. Whoever holds an earlier one may know the last seed. */
  readonly handle: string;
  readonly keyVersion: number;
  readonly joinedAt: number;
}

export interface GroupRecord {
  readonly name: string;
  /** 16 hex digits, in the topic. It is random, so that the broker does not learn the name. */
  readonly groupId: string;
  readonly owner: string;
  readonly seedHours: number;
  readonly members: readonly GroupMember[];
  readonly suite: SuiteName;
  readonly epoch: number;
  readonly seed: Wrapped;
  readonly dealtAt: number;
}

/** In the vault, by name, so that restoring twin data brings back no member that has left. */
export const groupRecords = records<GroupRecord>('groups', { inVault: true });

export type Undealt = Omit<GroupRecord, 'suite' | 'seed' | 'dealtAt'>;

export function seedPurpose({ groupId, epoch }: Pick<GroupRecord, 'groupId' | 'epoch'>): string {
  return `group-seed/${groupId}/${epoch}`;
}

export function expiryOf({ dealtAt, seedHours }: GroupRecord): number {
  return dealtAt + seedHours * HOUR_MS;
}

/** The group in its next epoch, with a seed that owes nothing to the last. */
export function dealt(group: Undealt, vault: Reader, secrets: Secrets, now: number): GroupRecord {
  const next = { ...group, epoch: group.epoch + 1, dealtAt: now };
  const suites = group.members.map(({ thingId }) => vault.get(deviceRecords, thingId)?.suite);
  const allHaveAes = suites.length > 0 && suites.every((suite) => suite === 'aes-128-gcm');
  const seed = secrets.wrap(seedPurpose(next), randomBytes(16));
  return { ...next, suite: allHaveAes ? 'aes-128-gcm' : 'ascon-aead128', seed };
}
