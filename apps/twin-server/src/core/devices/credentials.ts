import { randomBytes } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import { clock } from '../../base/time/clock.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import { partitionOfKey } from '../../storage/contract/partitions.ts';
import { record as audit } from '../audit/audit.ts';
import type { Secrets } from '../keys/wrapping.ts';
import {
  type DeviceRecord,
  deviceRecords,
  isActive,
  keyPurpose,
  nextRotationAt,
  passwordPurpose,
  type Revocation,
} from './record.ts';
import type { KeyStatus } from './schemas.ts';

const FORMER_HANDLES_KEPT = 8;

export type Credentials = Pick<DeviceRecord, 'handle' | 'key' | 'password' | 'issuedAt' | 'ownKey'>;
export type Particulars = Pick<
  DeviceRecord,
  'thingId' | 'suite' | 'simulated' | 'owner' | 'keyHolders' | 'brokerUrl' | 'rotateEveryDays'
>;

/** It is random but for its first byte, which puts the device in the partition of its twin. */
export function drawHandle(thingId: string): string {
  const bytes = randomBytes(8);
  bytes[0] = partitionOfKey(thingId);
  return bytes.toString('hex');
}

/** Drawn outside the transaction that stores them, since that may run twice. */
export function drawCredentials(secrets: Secrets, thingId: string): Credentials {
  const random = randomBytes(16 + 18);
  const handle = drawHandle(thingId);
  const issuedAt = clock.now();
  return {
    handle,
    issuedAt,
    key: {
      version: 1,
      wrapped: secrets.wrap(keyPurpose(handle, 1), random.subarray(0, 16)),
      since: issuedAt,
    },
    password: secrets.wrap(passwordPurpose(handle), random.subarray(16)),
  };
}

/** Gives a device a new handle, key and password, which ends whatever it had before. */
export function issue(
  transaction: Transaction,
  particulars: Particulars,
  credentials: Credentials,
): DeviceRecord {
  const { thingId, suite, simulated, owner, keyHolders, brokerUrl, rotateEveryDays } = particulars;
  const before = transaction.get(deviceRecords, thingId);
  const formerHandles = before ? [before.handle, ...before.formerHandles].slice(0, FORMER_HANDLES_KEPT) : [];
  const record = {
    thingId,
    suite,
    simulated,
    owner,
    keyHolders,
    brokerUrl,
    rotateEveryDays,
    formerHandles,
    ...credentials,
  };
  transaction.write(deviceRecords, thingId, record);
  return record;
}

export function revoke(
  transaction: Transaction,
  actor: string,
  thingId: string,
  reason: Revocation['reason'] = 'revoked',
): void {
  const record = registered(transaction, thingId);
  if (record.revocation) return;
  const revocation = { at: transaction.now, reason };
  transaction.write(deviceRecords, thingId, {
    ...record,
    revocation,
    pendingKey: undefined,
    rotationWishedAt: undefined,
  });
  audit(transaction, { actor, action: 'device.revoke', thingId, detail: { reason } });
}

/** The link runs the exchange as soon as the device can hear. Asking twice changes nothing. */
export function wishRotation(transaction: Transaction, actor: string, thingId: string): void {
  const record = active(transaction, thingId);
  if (record.rotationWishedAt !== undefined) return;
  transaction.write(deviceRecords, thingId, { ...record, rotationWishedAt: transaction.now });
  audit(transaction, { actor, action: 'device.rotate', thingId, detail: { from: record.key.version } });
}

export function registered(reader: Reader, thingId: string): DeviceRecord {
  const record = reader.get(deviceRecords, thingId);
  if (record) return record;
  throw new ApiError(
    404,
    'devices:device.notfound',
    `The thing ${quote(thingId)} has no key bundle.`,
    'Register it first.',
  );
}

export function active(reader: Reader, thingId: string): DeviceRecord {
  const record = registered(reader, thingId);
  if (isActive(record)) return record;
  throw new ApiError(
    409,
    'devices:device.revoked',
    `The device ${quote(thingId)} is revoked.`,
    'Re-issue its bundle to use it again.',
  );
}

export function keyStatusOf(record: DeviceRecord, defaultBrokerUrl: string): KeyStatus {
  return {
    handle: record.handle,
    suite: record.suite,
    state: stateOf(record),
    keyVersion: record.key.version,
    ...(record.ownKey && { ownKey: true }),
    keySince: record.key.since,
    issuedAt: record.issuedAt,
    revokedAt: record.revocation?.at ?? null,
    rotateEveryDays: record.rotateEveryDays ?? null,
    nextRotationAt: nextRotationAt(record) ?? null,
    brokerUrl: record.brokerUrl ?? defaultBrokerUrl,
    keyHolders: [...record.keyHolders],
  };
}

function stateOf({ revocation, pendingKey, rotationWishedAt }: DeviceRecord): KeyStatus['state'] {
  if (revocation) return 'revoked';
  if (pendingKey) return 'rotation-pending';
  return rotationWishedAt === undefined ? 'active' : 'rotation-wished';
}
