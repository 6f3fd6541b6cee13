import type { Logger } from 'pino';
import { Registry } from 'prom-client';
import type { Lifecycle } from '../base/lifecycle.ts';
import type { Settings } from '../base/settings/settings.ts';
import { ClusteredServer, HEARTBEAT_MS } from '../storage/cluster/clustered-server.ts';
import { LoneServer } from '../storage/cluster/lone-server.ts';
import type { Announcer } from '../storage/contract/announcer.ts';
import type { Cluster } from '../storage/contract/cluster.ts';
import { JournalGap } from '../storage/journal/replica.ts';
import type { JournalStore } from '../storage/journal/store.ts';
import { openStores, type Stores } from './stores.ts';

/** What every part of the server is built on. */
export interface Core {
  readonly settings: Settings;
  readonly log: Logger;
  readonly metrics: Registry;
  readonly lifecycle: Lifecycle;
  readonly cluster: Cluster;
  /** Twins and everything about them. A restore rolls this back. */
  readonly data: JournalStore;
  /** Keys, credentials and revocations. Restoring twin data leaves it alone. */
  readonly vault: JournalStore;
}

export async function openCore(settings: Settings, log: Logger, lifecycle: Lifecycle): Promise<Core> {
  const stores = await openStores(settings, log);
  const { data, vault, announcer } = stores;
  lifecycle.add({ stop: stores.close });
  const cluster = announcer
    ? joinCluster(stores, announcer, log, lifecycle)
    : new LoneServer(lifecycle.onError);
  for (const store of [data, vault]) lifecycle.every(1000, () => store.maintain(cluster.leads));
  return { settings, log, metrics: new Registry(), lifecycle, cluster, data, vault };
}

function joinCluster(stores: Stores, announcer: Announcer, log: Logger, lifecycle: Lifecycle): Cluster {
  const member = new ClusteredServer(stores.data, announcer, lifecycle.onError);
  member.onHandover(() => log.info({ partitions: member.partitions.size }, 'Partitions changed hands'));
  const stopOnGap = (error: unknown): void => {
    if (!(error instanceof JournalGap)) throw error;
    log.fatal(error.message);
    process.exit(1);
  };
  for (const name of ['data', 'vault'] as const) {
    announcer.onAppend(name, () => void stores[name].catchUp?.().catch(stopOnGap).catch(lifecycle.onError));
  }
  lifecycle.add({ start: () => member.beat(), stop: () => member.leave() });
  lifecycle.every(HEARTBEAT_MS, () => member.beat().catch(stopOnGap));
  return member;
}
