import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { Lifecycle } from '../base/lifecycle.ts';
import type { Readiness } from '../base/readiness.ts';
import type { Settings } from '../base/settings/settings.ts';
import type { Cluster } from './contract/cluster.ts';
import type { Store } from './contract/store.ts';

/** What the layers above are built on. A part picks the members that it uses. */
export interface Foundation {
  readonly settings: Settings;
  readonly log: Logger;
  readonly metrics: Registry;
  readonly lifecycle: Lifecycle;
  readonly readiness: Readiness;
  readonly cluster: Cluster;
  /** Twins and everything about them. A restore rolls this back. */
  readonly data: Store;
  /** Keys, credentials and revocations. Restoring twin data leaves it alone. */
  readonly vault: Store;
}
