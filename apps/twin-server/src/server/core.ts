import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { Cluster } from '../cluster/cluster.ts';
import type { Settings } from '../settings/settings.ts';
import type { Store } from '../store/collection.ts';
import type { Lifecycle } from './lifecycle.ts';

/** What every part of the server is built on. */
export interface Core {
  readonly settings: Settings;
  readonly log: Logger;
  readonly metrics: Registry;
  readonly lifecycle: Lifecycle;
  readonly cluster: Cluster;
  /** Twins and everything about them. A restore rolls this back. */
  readonly data: Store;
  /** Keys, credentials and revocations. Restoring twin data leaves it alone. */
  readonly vault: Store;
}
