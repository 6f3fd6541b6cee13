import type { Logger } from 'pino';
import { Registry } from 'prom-client';
import type { Lifecycle } from '../base/lifecycle.ts';
import type { Readiness } from '../base/readiness.ts';
import type { Settings } from '../base/settings/settings.ts';
import { ClusteredServer, HEARTBEAT_MS } from '../storage/cluster/clustered-server.ts';
import { LoneServer } from '../storage/cluster/lone-server.ts';
import type { Announcer } from '../storage/contract/announcer.ts';
import type { Cluster } from '../storage/contract/cluster.ts';
import type { Foundation } from '../storage/foundation.ts';
import { JournalGap } from '../storage/journal/replica.ts';
import type { JournalStore } from '../storage/journal/store.ts';
import { openStores, type Stores } from './stores.ts';

export async function openFoundation(
  settings: Settings,
  log: Logger,
  lifecycle: Lifecycle,
): Promise<Foundation> {
  const stores = await openStores(settings, log);
  const { data, vault, announcer } = stores;
  lifecycle.add({ stop: stores.close });
  const cluster = announcer
    ? joinCluster(stores, announcer, log, lifecycle)
    : new LoneServer(lifecycle.onError);
  for (const store of [data, vault]) lifecycle.every(1000, () => store.maintain(cluster.leads));
  const readiness: Readiness = new Map([['database', () => isReachable(data)]]);
  return { settings, log, metrics: new Registry(), lifecycle, readiness, cluster, data, vault };
}

async function isReachable(store: JournalStore): Promise<boolean> {
  try {
    await store.catchUp?.();
    return true;
  } catch {
    return false;
  }
}

function joinCluster(stores: Stores, announcer: Announcer, log: Logger, lifecycle: Lifecycle): Cluster {
  const server = new ClusteredServer(stores.data, announcer, lifecycle.onError);
  server.onHandover(() => log.info({ partitions: server.partitions.size }, 'Partitions changed hands'));
  const stopOnGap = (error: unknown): void => {
    if (!(error instanceof JournalGap)) throw error;
    log.fatal(error.message);
    process.exit(1);
  };
  for (const name of ['data', 'vault'] as const) {
    announcer.onAppend(name, () => void stores[name].catchUp?.().catch(stopOnGap).catch(lifecycle.onError));
  }
  lifecycle.add({ start: () => server.beat(), stop: () => server.leave() });
  lifecycle.every(HEARTBEAT_MS, () => server.beat().catch(stopOnGap));
  return server;
}
