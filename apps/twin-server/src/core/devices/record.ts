import { shared } from '../../base/pool.ts';
import { type Index, largeRecords } from '../../storage/contract/collection.ts';
import { timeTerm } from '../../storage/contract/scan.ts';
import type { Wrapped } from '../keys/wrapping.ts';
import type { Suite } from './schemas.ts';

export interface StoredKey {
  readonly version: number;
  readonly wrapped: Wrapped;
  readonly since: number;
}

export interface Revocation {
  readonly at: number;
  readonly reason: 'revoked' | 'thing-deleted';
}

export interface DeviceRecord {
  readonly thingId: string;
  /** 16 hex digits. It is also the device's user name on the embedded broker. */
  readonly handle: string;
  /** Handles of earlier bundles, newest first, kept so that their frames are named as revoked. */
  readonly formerHandles: readonly string[];
  readonly suite: Suite;
  readonly simulated: boolean;
  /** When this handle was issued, and the subject who registered the device. */
  readonly issuedAt: number;
  readonly owner: string;
  /** The subjects who may download or re-issue the bundle. */
  readonly keyHolders: readonly string[];
  readonly key: StoredKey;
  /** The device made its key itself, and no bundle may hold it. */
  readonly ownKey?: true;
  /** The key of a rotation that the device has yet to open a session under. */
  readonly pendingKey?: StoredKey | undefined;
  readonly password: Wrapped;
  readonly brokerUrl?: string | undefined;
  readonly revocation?: Revocation | undefined;
  /** While this is set, the link rotates the key whenever it has a session. `promote` clears it. */
  readonly rotationWishedAt?: number | undefined;
  readonly rotateEveryDays?: number | undefined;
}

const DAY_MS = 86_400_000;

export const byHandle: Index<DeviceRecord> = {
  name: 'handle',
  terms: ({ handle, formerHandles }) => [handle, ...formerHandles],
};

/** The devices with a rotation ahead that has not been started. */
export const byRotationTime: Index<DeviceRecord> = {
  name: 'rotation-time',
  terms(record) {
    const time = record.rotationWishedAt === undefined ? nextRotationAt(record) : undefined;
    return time === undefined ? [] : [timeTerm(time)];
  },
};

/** In the vault, by thing id. */
export const deviceRecords = largeRecords<DeviceRecord>('devices', {
  inVault: true,
  revive: (record) => ({
    ...record,
    formerHandles: shared(record.formerHandles),
    keyHolders: shared(record.keyHolders),
  }),
  indexes: [byHandle, byRotationTime],
});

export function isActive(
  record: DeviceRecord | undefined,
): record is DeviceRecord & { revocation?: undefined } {
  return record !== undefined && record.revocation === undefined;
}

export function nextRotationAt(record: DeviceRecord): number | undefined {
  if (record.revocation || record.rotateEveryDays === undefined) return undefined;
  return record.key.since + record.rotateEveryDays * DAY_MS;
}

export function keyPurpose(handle: string, version: number): string {
  return `device-key/${handle}/${version}`;
}

export function passwordPurpose(handle: string): string {
  return `broker-password/${handle}`;
}
