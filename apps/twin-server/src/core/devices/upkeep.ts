import { messageOf } from '../../base/errors.ts';
import { inGroups } from '../../base/pacing.ts';
import { clock } from '../../base/time/clock.ts';
import type { Store } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { Deletion } from '../twins/deletion.ts';
import { provisionTwin } from '../twins/provision.ts';
import { findThing, things } from '../twins/record.ts';
import { nextRotationAt, revoke, wishRotation } from './credentials.ts';
import { eraseLegacyKey, type LegacyRecord, legacyRecords } from './legacy-record.ts';
import { linkStatuses } from './link-status.ts';
import { type DeviceRecord, deviceRecords, isActive } from './record.ts';

const ACTOR = 'server';
const PERIOD_MS = 60_000;
/** Spreads the rotations of a fleet that was registered all at once. */
const ROTATIONS_PER_PERIOD = 1000;

type Stores = Pick<Foundation, 'data' | 'vault' | 'log'>;
/** A working key whose thing does not exist. */
type Orphan = DeviceRecord | LegacyRecord;

/** The device goes before its thing, so that no crash leaves a working key for a thing that was deleted. */
export function revokeOnDeletion(vault: Store, deletion: Deletion): void {
  deletion.before(async (thingId, subject) => {
    if (!isActive(vault.get(deviceRecords, thingId))) return;
    await vault.transact((transaction) => revoke(transaction, subject, thingId, 'thing-deleted'));
  });
  deletion.alongWith((transaction, thingId) => {
    if (transaction.get(linkStatuses, thingId)) transaction.write(linkStatuses, thingId, null);
  });
}

/** Keeps the two stores in step, since no transaction spans both, and starts scheduled rotations. */
export function scheduleUpkeep(parts: Stores & Pick<Foundation, 'lifecycle' | 'cluster'>): void {
  const { lifecycle, cluster } = parts;
  lifecycle.add({ start: () => reconcile(parts) });
  lifecycle.every(PERIOD_MS, async () => {
    if (!cluster.leads) return;
    await reconcile(parts);
    await startDueRotations(parts, clock.now());
  });
}

/** Gives back the things that restored data lacks, and ends the keys that a deletion raced with. */
async function reconcile(stores: Stores): Promise<void> {
  const { data, vault, log } = stores;
  await data.catchUp?.();
  const orphans = [
    ...[...vault.all(deviceRecords).values()].filter(isActive),
    ...vault.all(legacyRecords).values(),
  ].filter(({ thingId }) => !findThing(data, thingId));
  await inGroups(orphans, async (record) => {
    const { thingId } = record;
    const deletedAt = data.get(things, thingId)?.modified;
    const keyedAt = 'issuedAt' in record ? record.issuedAt : record.importedAt;
    try {
      if (deletedAt !== undefined && deletedAt >= keyedAt) await endKey(stores, record);
      else await restoreThing(stores, record);
    } catch (error) {
      log.warn({ thingId }, `A device has no thing, and could not be mended: ${messageOf(error)}`);
    }
  });
}

/** Going by the handle spares a device that was registered meanwhile. */
function endKey({ vault }: Stores, { thingId, handle }: Orphan): Promise<void> {
  return vault.transact((transaction) => {
    if (transaction.get(deviceRecords, thingId)?.handle === handle)
      revoke(transaction, ACTOR, thingId, 'thing-deleted');
    if (transaction.get(legacyRecords, thingId)?.handle === handle)
      eraseLegacyKey(transaction, ACTOR, thingId);
  });
}

function restoreThing({ data, vault }: Stores, { thingId, owner }: Orphan): Promise<void> {
  return data.transact((transaction) => {
    if (findThing(transaction, thingId)) return;
    provisionTwin(transaction, { subject: owner, subjects: [owner, 'role:admin'] }, thingId);
    if (vault.get(legacyRecords, thingId)) transaction.write(linkStatuses, thingId, {});
  });
}

export async function startDueRotations({ vault }: Pick<Foundation, 'vault'>, now: number): Promise<void> {
  const isDue = (record: DeviceRecord | undefined): boolean =>
    isActive(record) && record.rotationWishedAt === undefined && (nextRotationAt(record) ?? Infinity) <= now;
  const due = [...vault.all(deviceRecords).values()].filter(isDue).slice(0, ROTATIONS_PER_PERIOD);
  await inGroups(due, ({ thingId }) =>
    vault.transact((transaction) => {
      if (isDue(transaction.get(deviceRecords, thingId))) wishRotation(transaction, ACTOR, thingId);
    }),
  );
}
