import { record as audit } from '../../../core/audit/audit.ts';
import { linkStatuses } from '../../../core/devices/link-status.ts';
import { deviceRecords } from '../../../core/devices/record.ts';
import { Guard } from '../../../core/twins/guard.ts';
import type { Reader } from '../../../storage/contract/collection.ts';
import type { Needs } from '../../feature.ts';
import type { Item, JobRecord } from '../record.ts';
import { deviceChanges, isOnline, linkChanges, presenceOf } from './devices.ts';
import { DELETED, REVOKED, type Task, withdrawn } from './task.ts';

export function revokeTask({ deviceKeys }: Needs<'deviceKeys'>): Task {
  return {
    follows: [],
    resource: 'thing:/',
    async start(actor, { thingId }) {
      await deviceKeys.revoke(actor, thingId);
      return () => ({ thingId, state: 'acknowledged' });
    },
    check: (_reader, item) => item,
  };
}

export function rotateTask(
  { deviceKeys, vault }: Needs<'deviceKeys' | 'vault'>,
  { stages }: JobRecord,
): Task {
  return {
    follows: [deviceChanges, linkChanges],
    resource: 'thing:/',

    async start(actor, { thingId }) {
      const { handle, key } = await deviceKeys.rotate(actor, thingId);
      return (transaction) => ({
        thingId,
        state: 'queued',
        key: [handle, key.version],
        ...(stages && answersWithin(transaction, thingId, stages.seconds) && { awaited: true }),
      });
    },

    check: checkRotation,

    async withdraw(actor, item) {
      const { thingId } = item;
      const isWithdrawn = await vault.transact((transaction) => {
        new Guard(transaction).require(actor, thingId, 'WRITE', 'thing:/');
        const record = transaction.get(deviceRecords, thingId);
        // Once the new key is stored the device may hold it, so the exchange has to go on.
        if (!record || checkRotation(transaction, item).state !== 'queued') return false;
        transaction.write(deviceRecords, thingId, { ...record, rotationWishedAt: undefined });
        audit(transaction, { actor: actor.subject, action: 'device.rotate.cancel', thingId });
        return true;
      });
      return (transaction) => (isWithdrawn ? withdrawn(thingId, isOnline(transaction, thingId)) : item);
    },
  };
}

/** Progress is read from the keys themselves, so it cannot disagree with them. */
export function checkRotation(reader: Reader, item: Item): Item {
  const { thingId, key: [handle, version] = ['', 0] } = item;
  const failed = (reason: string): Item => ({ thingId, state: 'failed', reason });
  const record = reader.get(deviceRecords, thingId);
  if (!record) return failed(DELETED);
  if (record.handle !== handle) return failed('The device was given a new bundle meanwhile.');
  if (record.key.version > version) return { thingId, state: 'acknowledged' };
  if (record.revocation) return failed(record.revocation.reason === 'revoked' ? REVOKED : DELETED);
  if (record.rotationWishedAt === undefined)
    return { thingId, state: 'expired', reason: 'The rotation was cancelled.' };
  if (reader.get(linkStatuses, thingId)?.canRotate === false)
    return failed("The device's firmware cannot rotate its key. Re-issue its bundle instead.");
  const state = record.pendingKey ? 'sent' : 'queued';
  return state === item.state ? item : { ...item, state };
}

function answersWithin(reader: Reader, thingId: string, seconds: number): boolean {
  const { canRotate = false, heartbeat = 0, sleeps } = reader.get(linkStatuses, thingId) ?? {};
  const wakesInTime = !sleeps || heartbeat <= seconds * 1000;
  return canRotate && wakesInTime && ['online', 'asleep'].includes(presenceOf(reader, thingId));
}
