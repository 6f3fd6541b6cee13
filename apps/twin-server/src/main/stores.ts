import type { Logger } from 'pino';
import type { Settings } from '../base/settings/settings.ts';
import { linkStatuses } from '../core/devices/link-status.ts';
import { policies } from '../core/policies/record.ts';
import { things } from '../core/twins/record.ts';
import { commandRecords } from '../link/commands/record.ts';
import { legacyNonces } from '../link/legacy/nonces.ts';
import type { Announcer } from '../storage/contract/announcer.ts';
import { JournalStore } from '../storage/journal/store.ts';
import { openStorage } from '../storage/open.ts';

/** The collections with an `apply` of their own, without which the journal cannot be replayed. */
const collections = [commandRecords, legacyNonces, linkStatuses, policies, things];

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
  const storage = await openStorage(settings, onError);
  try {
    const data = await JournalStore.open(storage.data, {
      collections,
      checkpointAfterMs: 5 * 60_000,
      onError,
    });
    // A checkpoint is what erases a replaced key, so the vault makes them promptly.
    const vault = await JournalStore.open(storage.vault, { collections, checkpointAfterMs: 5000, onError });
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
