import type { Logger } from 'pino';
import type { Settings } from '../base/settings/settings.ts';
import { linkStatuses } from '../core/devices/link-status.ts';
import { deviceRecords } from '../core/devices/record.ts';
import { charges } from '../core/entities/quota.ts';
import { eventGroups } from '../core/events/record.ts';
import { policies } from '../core/policies/record.ts';
import { things } from '../core/twins/record.ts';
import { commandLogs, commandRecords } from '../link/commands/record.ts';
import { legacyNonces } from '../link/legacy/nonces.ts';
import { outboxCollections } from '../outbound/outbox/queue.ts';
import type { Announcer } from '../storage/contract/announcer.ts';
import type { Collection } from '../storage/contract/collection.ts';
import { JournalStore } from '../storage/journal/store.ts';
import { openStorage } from '../storage/open.ts';
import { FEATURES } from './features.ts';

/** The collections of the layers below the features that are large or have an `apply` of their own. */
const LOWER_COLLECTIONS = [
  charges,
  commandLogs,
  commandRecords,
  deviceRecords,
  eventGroups,
  legacyNonces,
  linkStatuses,
  policies,
  things,
  ...outboxCollections,
];

async function listCollections(): Promise<Collection<unknown, unknown>[]> {
  const features = await Promise.all(FEATURES.map(({ server }) => server?.()));
  return [...LOWER_COLLECTIONS, ...features.flatMap((feature) => feature?.collections ?? [])];
}

export interface Stores {
  readonly data: JournalStore;
  readonly vault: JournalStore;
  readonly announcer: Announcer | undefined;
  close(): Promise<void>;
}

export async function openStores(
  settings: Pick<Settings, 'dataDir' | 'databaseUrl'>,
  log: Logger,
): Promise<Stores> {
  const onError = (err: unknown): void => log.error({ err }, 'The store met an error');
  const collections = await listCollections();
  const storage = await openStorage(settings, onError);
  try {
    const data = await JournalStore.open(storage.data, {
      collections,
      checkpointAfterMs: 5 * 60_000,
      onError,
    });
    // A checkpoint is what erases a replaced key, so the vault makes them promptly.
    const vault = await JournalStore.open(storage.vault, { collections, checkpointAfterMs: 5000, onError });
    JournalStore.pair(data, vault);
    const close = async (): Promise<void> => {
      for (const store of [data, vault]) {
        await store.idle();
        // This only shortens the next start: the journal already holds everything.
        if (!storage.announcer) await store.checkpoint().catch(onError);
      }
      await storage.close();
    };
    return { data, vault, announcer: storage.announcer, close };
  } catch (error) {
    await storage.close();
    throw error;
  }
}
