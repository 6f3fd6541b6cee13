import { type Cluster, PARTITION_COUNT } from '../contract/cluster.ts';
import { Channels } from './channels.ts';

/** The cluster of a server on SQLite. Its lock on the data folder is all the fencing it needs. */
export class LoneServer extends Channels implements Cluster {
  readonly partitions = new Set(Array(PARTITION_COUNT).keys());
  readonly leads = true;
  readonly gatherMs = 0;

  constructor(onError: (error: unknown) => void) {
    super(undefined, onError);
  }

  onHandover(): void {}

  fence(): void {}
}
