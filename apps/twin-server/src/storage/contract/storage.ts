import type { Lifecycle } from '../../base/lifecycle.ts';
import type { Cluster } from './cluster.ts';
import type { Store } from './store.ts';

export interface StorageLog {
  info(details: object, message: string): void;
  error(details: { err?: unknown }, message: string): void;
}

/** The two stores of an installation, open and ready. */
export interface Storage {
  readonly data: Store;
  readonly vault: Store;
  readonly cluster: Cluster;
  /** False while the disk is full. Absent where the disk is another program's. */
  readonly hasRoom?: () => boolean;
  /** Adds what a server does in the background: its upkeep, and its part in the cluster. */
  run(lifecycle: Lifecycle): void;
  close(): Promise<void>;
}
