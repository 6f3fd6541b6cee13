import type { Lifecycle } from '../../base/lifecycle.ts';
import type { Collection } from '../contract/collection.ts';
import { isUnavailable } from '../contract/database.ts';
import type { Storage, StorageLog } from '../contract/storage.ts';
import { HEARTBEAT_MS, PostgresCluster } from './cluster.ts';
import { buildIndexes, convertJournal, isUnconverted } from './conversion.ts';
import { SCHEMAS } from './database.ts';
import { LogBroken } from './log.ts';
import { Notifications } from './notifications.ts';
import { cannotUse, lockAndMigrate, openDatabases, refuseServers, STORES } from './prepare.ts';
import { PostgresStore } from './store.ts';

/** How often a server looks for the readings of partitions that its clients follow. */
const FOLLOW_MS = 100;
/** A notification may be lost, so it also looks without one. */
const IDLE_POLL_MS = 2000;
/** While the database is away, that is logged this often. */
const OUTAGE_LOG_MS = 10_000;

type Collections = readonly Collection<unknown, unknown>[];

export interface PostgresStorage extends Storage {
  readonly data: PostgresStore;
  readonly vault: PostgresStore;
  readonly cluster: PostgresCluster;
  readonly notifications: Notifications;
}

async function prepare(url: string, collections: Collections, log: StorageLog): Promise<void> {
  const databases = openDatabases(url);
  let release: (() => Promise<void>) | undefined;
  try {
    release = await lockAndMigrate(url, databases);
    for (const store of STORES) {
      const database = databases[store];
      if (await isUnconverted(database)) {
        log.info({ schema: SCHEMAS[store] }, `Preparing the tables, which takes a while for a large fleet`);
        await convertJournal(database, collections);
      }
      await buildIndexes(
        database,
        collections.filter(({ inVault = false }) => inVault === (store === 'vault')),
        () =>
          refuseServers(databases, 'The servers on this database keep other indexes than this release does.'),
      );
    }
  } finally {
    await Promise.all([release?.(), databases.data.close(), databases.vault.close()]);
  }
}

export async function openPostgresStorage(
  url: string,
  collections: Collections,
  log: StorageLog,
): Promise<PostgresStorage> {
  let quietUntil = 0;
  const onError = (err: unknown): void => {
    if (err instanceof LogBroken) {
      log.error({ err }, err.message);
      process.exit(1);
    }
    if (isUnavailable(err) && performance.now() < quietUntil) return;
    quietUntil = performance.now() + OUTAGE_LOG_MS;
    log.error({ err }, 'The store met an error');
  };
  const data = new PostgresStore(url, 'data', { collections, onError });
  const vault = new PostgresStore(url, 'vault', { collections, onError });
  const notifications = new Notifications(url, onError);
  const close = async (): Promise<void> => {
    await notifications.close();
    await Promise.all([data.close(), vault.close()]);
  };
  PostgresStore.pair(data, vault);
  try {
    await prepare(url, collections, log);
    await Promise.all([data.open(), vault.open(), notifications.listen()]);
  } catch (error) {
    await close();
    throw cannotUse(error);
  }

  const stores = { data, vault };
  const cluster = new PostgresCluster({ url, stores: [data, vault], notifications, onError });
  const run = (lifecycle: Lifecycle): void => {
    for (const name of STORES) {
      const store = stores[name];
      notifications.on(SCHEMAS[name], (sender) => {
        if (sender !== store.log.sender) store.catchUp().catch(onError);
      });
      lifecycle.every(1000, () => store.maintain().catch(onError));
    }
    lifecycle.every(FOLLOW_MS, () =>
      Promise.all([data, vault].map(({ log }) => log.tick(IDLE_POLL_MS))).catch(onError),
    );
    cluster.onHandover(() => log.info({ partitions: cluster.partitions.size }, 'Partitions changed hands'));
    lifecycle.add({ start: () => cluster.join(), stop: () => cluster.leave() });
    lifecycle.every(HEARTBEAT_MS, () => cluster.beat().catch(onError));
  };
  return { data, vault, cluster, notifications, run, close };
}
