import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from '../../storage/contract/cluster.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { type Cursor, cursors, type LogEntry, positionIn } from '../../storage/contract/log.ts';
import { PARTITION_COUNT, partitionOfKey } from '../../storage/contract/partitions.ts';
import type { Store } from '../../storage/contract/store.ts';
import type { DurableKind } from './kind.ts';

/** Lets a few commits gather, so that a busy feed is handled in batches. */
const GATHER_MS = 10;
const IDLE_MS = 1000;
const SAVE_MS = 1000;
const RETRY_MS = 1000;
/** An idle consumer still moves its cursor now and then, so that the log can be trimmed. */
const SAVE_AFTER_COMMITS = 1000;

export interface ConsumerOptions<Event> {
  /** Names the stored cursor. A new name starts at the present. */
  readonly name: string;
  readonly kinds: readonly DurableKind<Event>[];
  /**
   * Gets the changes of this server's partitions, in each thing's order, one batch at a time. A batch
   * comes again after a throw, a crash or a handover, so handling it twice must do no harm.
   * Returning `again` has it read anew, as a throw does, but is no fault.
   */
  handle(events: Event[]): unknown;
  /** Called when the consumer lagged so far that changes were dropped before it read them. */
  onGap?(): void;
}

/** Reads the change feed from a stored cursor. Each server runs one for its own partitions. */
export class Consumer<Event> {
  /** When the oldest change that it is still handling was committed. Undefined once it has caught up. */
  behindSince: number | undefined;
  readonly #options: ConsumerOptions<Event>;
  readonly #store: Store;
  readonly #cluster: Cluster;
  readonly #onError: (error: unknown) => void;
  readonly #collections: ReadonlySet<string>;
  readonly #stopping = new AbortController();
  readonly #running: Promise<void>;
  /** By partition: how far this server has come, which may be ahead of the stored cursor. */
  readonly #reached: number[] = Array(PARTITION_COUNT).fill(0);
  #unsaved = false;
  #savedAt = performance.now();
  #isDue = true;
  #wake: (() => void) | undefined;
  readonly #waiting: (() => void)[] = [];

  constructor(
    options: ConsumerOptions<Event>,
    store: Store,
    cluster: Cluster,
    onError: (error: unknown) => void,
  ) {
    this.#options = options;
    this.#store = store;
    this.#cluster = cluster;
    this.#onError = onError;
    this.#collections = new Set(options.kinds.map(({ collection }) => collection.name));
    this.#running = this.#run(store.log.position);
  }

  /** Waits for the batch under way, and stores the cursor. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#wake?.();
    await this.#running;
  }

  /** Resolves once all that was committed before the call is handled, or the consumer has stopped. */
  async caughtUp(): Promise<void> {
    await this.#store.catchUp?.();
    if (this.#stopping.signal.aborted) return;
    this.#wake?.();
    await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  async #run(start: number): Promise<void> {
    const { signal } = this.#stopping;
    const subscriptions = this.#options.kinds.map(({ collection }) =>
      this.#store.log.subscribe(collection, () => {
        this.#isDue = true;
        this.#wake?.();
      }),
    );
    while (!signal.aborted) {
      try {
        const waiting = this.#waiting.length;
        const hasMore = await this.#step(await this.#cursor(start));
        if (!hasMore) for (const resolve of this.#waiting.splice(0, waiting)) resolve();
        if (this.#unsaved && performance.now() - this.#savedAt >= SAVE_MS) await this.#save();
        if (!hasMore) await this.#rest();
      } catch (error) {
        if (!signal.aborted) this.#onError(error);
        await sleep(RETRY_MS, undefined, { signal }).catch(() => undefined);
      }
    }
    for (const unsubscribe of subscriptions) unsubscribe();
    for (const resolve of this.#waiting.splice(0)) resolve();
    if (this.#unsaved) await this.#save().catch(this.#onError);
  }

  async #cursor(start: number): Promise<Cursor> {
    const { name } = this.#options;
    const stored = this.#store.get(cursors, name);
    if (stored !== undefined) return stored;
    await this.#store.transact((transaction) => {
      if (transaction.get(cursors, name) === undefined) transaction.write(cursors, name, start);
    });
    return this.#store.get(cursors, name) ?? start;
  }

  /** Handles one page. True if the next is there already. */
  async #step(cursor: Cursor): Promise<boolean> {
    const owned = this.#cluster.partitions;
    const reached = this.#reached;
    let [from, saved] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
    this.#isDue = false;
    for (const partition of owned) {
      reached[partition] = Math.max(reached[partition] ?? 0, positionIn(cursor, partition));
      from = Math.min(from, reached[partition]);
      saved = Math.min(saved, positionIn(cursor, partition));
    }
    if (owned.size === 0) return false;

    const page = await this.#store.log.after(from, this.#collections);
    // The page was chosen for partitions that have changed since.
    if (this.#cluster.partitions !== owned) return true;
    if (page.hasGap) this.#options.onGap?.();
    const entries = page.entries.filter(({ position, change }) => {
      const partition = partitionOfKey(change.key);
      return owned.has(partition) && position > (reached[partition] ?? 0);
    });
    this.behindSince = entries[0]?.change.at;
    const events = await this.#store.read((reader) => this.#describe(entries, reader));
    if (events.length > 0 && (await this.#options.handle(events)) === 'again') return true;
    for (const partition of owned) reached[partition] = Math.max(reached[partition] ?? 0, page.position);
    if (!page.hasMore) this.behindSince = undefined;
    this.#unsaved ||= events.length > 0 || page.hasGap || page.position - saved >= SAVE_AFTER_COMMITS;
    return page.hasMore;
  }

  #describe(entries: readonly LogEntry[], reader: Reader): Event[] {
    const events: Event[] = [];
    for (const { collection, change } of entries) {
      for (const kind of this.#options.kinds) {
        if (kind.collection.name !== collection) continue;
        const event = 'after' in change ? kind.describe(change, reader) : kind.recall(change, reader);
        if (event !== undefined) events.push(event);
      }
    }
    return events;
  }

  async #save(): Promise<void> {
    const { name } = this.#options;
    await this.#store.transact((transaction) => {
      const stored = transaction.get(cursors, name);
      if (stored === undefined) return;
      const merged = this.#reached.map((position, partition) =>
        Math.max(position, positionIn(stored, partition)),
      );
      transaction.write(cursors, name, new Set(merged).size === 1 ? positionIn(merged, 0) : merged);
    });
    this.#unsaved = false;
    this.#savedAt = performance.now();
  }

  async #rest(): Promise<void> {
    if (!this.#isDue && this.#waiting.length === 0 && !this.#stopping.signal.aborted) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(() => this.#wake?.(), IDLE_MS);
        this.#wake = () => {
          clearTimeout(timer);
          this.#wake = undefined;
          resolve();
        };
      });
    }
    await sleep(GATHER_MS);
  }
}
