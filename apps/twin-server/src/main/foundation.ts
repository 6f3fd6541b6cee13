import type { Logger } from 'pino';
import { Registry } from 'prom-client';
import type { Lifecycle } from '../base/lifecycle.ts';
import type { Readiness } from '../base/readiness.ts';
import type { Settings } from '../base/settings/settings.ts';
import type { Store } from '../storage/contract/store.ts';
import type { Foundation } from '../storage/foundation.ts';
import { openStores } from './stores.ts';

export async function openFoundation(
  settings: Settings,
  log: Logger,
  lifecycle: Lifecycle,
): Promise<Foundation> {
  const { data, vault, cluster, hasRoom, run, close } = await openStores(settings, log);
  lifecycle.add({ stop: close });
  run(lifecycle);
  const readiness: Readiness = new Map([['database', () => isReachable(data)]]);
  if (hasRoom) readiness.set('disk space', hasRoom);
  return { settings, log, metrics: new Registry(), lifecycle, readiness, cluster, data, vault };
}

async function isReachable(store: Store): Promise<boolean> {
  try {
    await store.catchUp?.();
    return true;
  } catch {
    return false;
  }
}
