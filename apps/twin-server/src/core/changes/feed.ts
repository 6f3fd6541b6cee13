import type { Cluster } from '../../storage/contract/cluster.ts';
import { cursors } from '../../storage/contract/log.ts';
import { PARTITION_COUNT, partitionOfKey } from '../../storage/contract/partitions.ts';
import type { Store } from '../../storage/contract/store.ts';
import { Consumer, type ConsumerOptions } from './consumer.ts';
import { Followers, type Reach } from './followers.ts';
import type { ChangeKind } from './kind.ts';

interface Sources {
  readonly data: Store;
  readonly vault: Store;
  readonly cluster: Cluster;
}

/** Everything that is committed, on any server, as typed changes: live, or from a stored cursor. */
export class ChangeFeed {
  readonly #sources: Sources;
  readonly #onError: (error: unknown) => void;
  readonly #followers = new WeakMap<ChangeKind<unknown>, Followers<unknown>>();

  constructor({ data, vault, cluster }: Sources, onError: (error: unknown) => void) {
    this.#sources = { data, vault, cluster };
    this.#onError = onError;
  }

  /**
   * Calls `listener` for each change from now on, in each thing's order. Returns the way to stop.
   * Following all readings makes this server read them all, so do that only while a client asks for it.
   */
  follow<Event>(kind: ChangeKind<Event>, reach: Reach, listener: (event: Event) => void): () => void {
    const { data, vault, cluster } = this.#sources;
    const store = kind.collection.inVault ? vault : data;
    const followers =
      this.#followers.get(kind) ?? new Followers<unknown>(kind, store, cluster, this.#onError);
    this.#followers.set(kind, followers);
    const remove = (followers as Followers<Event>).add(reach, listener);
    if (!kind.collection.isFrequent || kind.skipsFrequent || reach === 'owned') return remove;
    const release = store.log.demand(
      reach === 'all' ? Array(PARTITION_COUNT).keys() : reach.map(partitionOfKey),
    );
    return () => {
      remove();
      release();
    };
  }

  /** Starts a consumer of changes in `data`. It misses nothing while it is stopped, or the server is. */
  consume<Event>(options: ConsumerOptions<Event>): Consumer<Event> {
    return new Consumer(options, this.#sources.data, this.#sources.cluster, this.#onError);
  }

  /** Drops the cursor of a consumer that is stopped for good, so that the feed keeps nothing for it. */
  async forget(name: string): Promise<void> {
    await this.#sources.data.transact((transaction) => {
      if (transaction.get(cursors, name) !== undefined) transaction.write(cursors, name, null);
    });
  }
}
