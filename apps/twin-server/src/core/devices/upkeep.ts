import { messageOf } from '../../base/errors.ts';
import { inGroups } from '../../base/pacing.ts';
import { clock } from '../../base/time/clock.ts';
import type { Store } from '../../storage/contract/collection.ts';
import { firstPage, timeTerm } from '../../storage/contract/scan.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { ChangeFeed } from '../changes/feed.ts';
import { changesOf } from '../changes/kind.ts';
import type { Restores } from '../restores/restores.ts';
import type { Retention } from '../retention/retention.ts';
import type { Deletion } from '../twins/deletion.ts';
import { provisionTwin } from '../twins/provision.ts';
import { byDeletionTime, findThing, isLive, things } from '../twins/record.ts';
import { revoke, wishRotation } from './credentials.ts';
import { eraseLegacyKey, type LegacyRecord, legacyRecords } from './legacy-record.ts';
import { linkStatuses } from './link-status.ts';
import { byRotationTime, type DeviceRecord, deviceRecords, isActive, nextRotationAt } from './record.ts';

/** A registration that raced with a deletion is over by then. */
const RACE_MS = 10 * 60_000;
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
    await vault.transact((transaction) => {
      if (isActive(transaction.get(deviceRecords, thingId)))
        revoke(transaction, subject, thingId, 'thing-deleted');
    });
  });
  deletion.alongWith((transaction, thingId) => {
    if (transaction.get(linkStatuses, thingId)) transaction.write(linkStatuses, thingId, null);
  });
}

/** Keeps the two stores in step, since no transaction spans both, and starts scheduled rotations. */
export function scheduleUpkeep(
  parts: Stores & Pick<Foundation, 'lifecycle' | 'cluster'>,
  changes: ChangeFeed,
  restores: Restores,
  retention: Retention,
): void {
  const { data, lifecycle, cluster } = parts;
  const noteNewKey = ({ before }: { before: unknown }): void => {
    if (before === undefined) restores.noteMilestone();
  };
  changes.follow(changesOf(deviceRecords), 'owned', noteNewKey);
  changes.follow(changesOf(legacyRecords), 'owned', noteNewKey);
  // With every record in memory, looking at all keys costs little enough for each start.
  if (data.catchUp) restores.onRestore(() => reconcileAll(parts));
  else lifecycle.add({ start: () => reconcileAll(parts) });
  lifecycle.every(PERIOD_MS, async () => {
    if (!cluster.leads) return;
    const lately = { index: byDeletionTime, from: timeTerm(clock.now() - RACE_MS) };
    for await (const page of data.scan(things, lately)) await reconcile(parts, page);
    await startDueRotations(parts, retention.provenNow());
  });
}

async function reconcileAll(stores: Stores): Promise<void> {
  for await (const page of stores.vault.scan(deviceRecords)) await reconcile(stores, page);
  for await (const page of stores.vault.scan(legacyRecords)) await reconcile(stores, page);
}

/** Gives back the things that restored data lacks, and ends the keys that a deletion raced with. */
async function reconcile(stores: Stores, page: readonly { key: string }[]): Promise<void> {
  const { data, log } = stores;
  const orphans = await data.read((reader) =>
    page.flatMap(({ key }) => {
      const twin = reader.get(things, key);
      if (isLive(twin)) return [];
      const device = reader.get(deviceRecords, key);
      const keys = [isActive(device) ? device : undefined, reader.get(legacyRecords, key)];
      return keys.flatMap((record) => (record ? { record, deletedAt: twin?.modified } : []));
    }),
  );
  await inGroups(orphans, async ({ record, deletedAt }) => {
    const { thingId } = record;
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

function restoreThing({ data }: Stores, { thingId, owner }: Orphan): Promise<void> {
  return data.transact((transaction) => {
    if (findThing(transaction, thingId)) return;
    provisionTwin(transaction, { subject: owner, subjects: [owner, 'role:admin'] }, thingId);
    if (transaction.get(legacyRecords, thingId)) transaction.write(linkStatuses, thingId, {});
  });
}

export async function startDueRotations({ vault }: Pick<Foundation, 'vault'>, now: number): Promise<void> {
  const isDue = (record: DeviceRecord | undefined): boolean =>
    isActive(record) && record.rotationWishedAt === undefined && (nextRotationAt(record) ?? Infinity) <= now;
  const query = { index: byRotationTime, to: timeTerm(now), pageSize: ROTATIONS_PER_PERIOD };
  await inGroups(await firstPage(vault, deviceRecords, query), ({ key: thingId }) =>
    vault.transact((transaction) => {
      if (isDue(transaction.get(deviceRecords, thingId))) wishRotation(transaction, ACTOR, thingId);
    }),
  );
}
