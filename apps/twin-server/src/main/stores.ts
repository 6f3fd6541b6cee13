import type { Settings } from '../base/settings/settings.ts';
import { linkStatuses } from '../core/devices/link-status.ts';
import { deviceRecords } from '../core/devices/record.ts';
import { charges } from '../core/entities/quota.ts';
import { eventGroups } from '../core/events/record.ts';
import { announcementPlans } from '../core/policies/announcements.ts';
import { policies } from '../core/policies/record.ts';
import { things } from '../core/twins/record.ts';
import { logLedgers } from '../link/backlog/record.ts';
import { commandLogs, commandRecords } from '../link/commands/record.ts';
import { legacyNonces } from '../link/legacy/nonces.ts';
import { outboxCollections } from '../outbound/outbox/queue.ts';
import type { Collection } from '../storage/contract/collection.ts';
import type { Storage, StorageLog } from '../storage/contract/storage.ts';
import { openStorage } from '../storage/open.ts';
import { FEATURES } from './features.ts';

/** The collections of the layers below the features that are large or have an `apply` of their own. */
const LOWER_COLLECTIONS = [
  announcementPlans,
  charges,
  commandLogs,
  commandRecords,
  deviceRecords,
  eventGroups,
  legacyNonces,
  linkStatuses,
  logLedgers,
  policies,
  things,
  ...outboxCollections,
];

async function listCollections(): Promise<Collection<unknown, unknown>[]> {
  const features = await Promise.all(FEATURES.map(({ server }) => server?.()));
  return [...LOWER_COLLECTIONS, ...features.flatMap((feature) => feature?.collections ?? [])];
}

export function openStores(
  settings: Pick<Settings, 'dataDir' | 'databaseUrl' | 'acceptDataLoss'>,
  log: StorageLog,
): Promise<Storage> {
  return openStorage(settings, listCollections(), log);
}
