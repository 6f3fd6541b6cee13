import { join } from 'node:path';
import { LoneServer } from './cluster/lone-server.ts';
import type { Collection } from './contract/collection.ts';
import type { Storage, StorageLog } from './contract/storage.ts';
import { openChecked } from './embedded/damage.ts';
import { FILES, SqliteFolder } from './embedded/folder.ts';
import { JournalStore } from './journal/store.ts';
import { knownSchemaVersion, migrate } from './schema/migrations.ts';

type Collections = readonly Collection<unknown, unknown>[];
/** As a promise, their code loads while SQLite's thread starts. */
type Listed = Collections | Promise<Collections>;

export async function openFolderStorage(
  path: string,
  listed: Listed,
  log: StorageLog,
  acceptLoss = false,
): Promise<Storage & { readonly data: JournalStore }> {
  const onError = (err: unknown): void => log.error({ err }, 'The store met an error');
  const folder = new SqliteFolder(path);
  try {
    const [collections] = await Promise.all([listed, folder.lock()]);
    const databases = await openChecked(folder, { acceptLoss, log });
    await knownSchemaVersion(databases.vault, join(folder.path, FILES.vault));
    await migrate(databases.data, join(folder.path, FILES.data), 'data');
    await migrate(databases.vault, join(folder.path, FILES.vault), 'vault');
    await folder.noteProgress();
    const data = await JournalStore.open(databases.data, {
      collections,
      checkpointAfterMs: 5 * 60_000,
      onError,
    });
    // A checkpoint is what erases a replaced key, so the vault makes them promptly.
    const vault = await JournalStore.open(databases.vault, { collections, checkpointAfterMs: 5000, onError });
    JournalStore.pair(data, vault);
    return {
      data,
      vault,
      cluster: new LoneServer(onError),
      hasRoom: () => folder.hasRoom,
      run(lifecycle) {
        for (const store of [data, vault]) lifecycle.every(1000, () => store.maintain());
      },
      async close() {
        for (const store of [data, vault]) {
          await store.idle();
          // This only shortens the next start: the journal already holds everything.
          await store.checkpoint().catch(onError);
        }
        await folder.close();
      },
    };
  } catch (error) {
    await folder.close();
    throw error;
  }
}

/** `listed` names the collections that are large or have an `apply` of their own. */
export async function openStorage(
  {
    dataDir,
    databaseUrl,
    acceptDataLoss,
  }: { dataDir: string; databaseUrl?: string | undefined; acceptDataLoss?: boolean },
  listed: Listed,
  log: StorageLog,
): Promise<Storage> {
  if (databaseUrl === undefined) return openFolderStorage(dataDir, listed, log, acceptDataLoss);
  const { openPostgresStorage } = await import('./postgres/storage.ts');
  return openPostgresStorage(databaseUrl, await listed, log);
}
