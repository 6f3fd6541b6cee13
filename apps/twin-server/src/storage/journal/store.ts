import type { Collection, Committed, Reader, TrailQuery, Transaction } from '../contract/collection.ts';
import type { Database } from '../contract/database.ts';
import { type ChangeLog, cursors, oldestPosition } from '../contract/log.ts';
import type { Found, ScanQuery } from '../contract/scan.ts';
import type { Segment, SegmentQuery, Store } from '../contract/store.ts';
import { Trail } from '../trail/trail.ts';
import { checkpointSeq, saveCheckpoint } from './checkpoint.ts';
import { Committer } from './committer.ts';
import type { Journal } from './journal.ts';
import { JournalLog } from './log.ts';
import { Order } from './order.ts';
import { cuts, Replica } from './replica.ts';

// These bound both the memory that a generation holds and the time that a start spends replaying.
const GENERATION_CHANGES = 100_000;
const GENERATION_CHANGES_PER_RECORD = 4;
const GENERATION_SIZE = 32 * 1024 * 1024;
/** How long a server that shares the journal may be paused and still catch up. */
const SHARED_JOURNAL_MS = 5 * 60_000;

export interface StoreOptions {
  /** The collections with an `apply` of their own, which replay needs. */
  readonly collections: readonly Collection<unknown, unknown>[];
  /** The longest that a change stays only in the journal. */
  readonly checkpointAfterMs: number;
  readonly onError: (error: unknown) => void;
}

export class JournalStore implements Store {
  readonly database: Database;
  readonly log: ChangeLog;
  readonly catchUp: (() => Promise<void>) | undefined;
  readonly #shared: boolean;
  readonly #options: StoreOptions;
  readonly #replica: Replica;
  readonly #committer: Committer;
  #following: Promise<unknown> = Promise.resolve();
  #nextFollow: Promise<void> | undefined;

  private constructor(journal: Journal, options: StoreOptions) {
    this.database = journal.database;
    this.#shared = journal.shared;
    this.#options = options;
    this.#replica = new Replica(journal.database, options.collections, options.onError);
    this.#committer = new Committer(journal, this.#replica, () => this.#follow());
    this.log = new JournalLog(journal.database, this.#replica);
    this.catchUp = journal.shared ? () => this.#follow() : undefined;
  }

  static async open(journal: Journal, options: StoreOptions): Promise<JournalStore> {
    const store = new JournalStore(journal, options);
    await store.#replica.load();
    return store;
  }

  /** Lets the readers of each store see the other's records. */
  static pair(data: JournalStore, vault: JournalStore): void {
    data.#replica.shelves.sibling = { isVault: true, shelves: vault.#replica.shelves };
    vault.#replica.shelves.sibling = { isVault: false, shelves: data.#replica.shelves };
  }

  get backlog(): number {
    return this.#committer.backlog;
  }

  get<Value, Change>(collection: Collection<Value, Change>, key: string): Value | undefined {
    const { shelves } = this.#replica;
    return (shelves.elsewhere(collection) ?? shelves).of(collection).values.get(key);
  }

  prefetch(): void {}

  async read<Result>(work: (reader: Reader) => Result): Promise<Result> {
    return work(this);
  }

  readFast<Result>(work: (reader: Reader) => Result): Result {
    return work(this);
  }

  scan<Value, Change>(
    collection: Collection<Value, Change>,
    query: ScanQuery<Value> = {},
  ): AsyncIterable<Found<Value>[]> {
    return this.#orderOf(collection).pages(query);
  }

  async count<Value, Change>(
    collection: Collection<Value, Change>,
    query?: ScanQuery<Value>,
  ): Promise<number> {
    if (query === undefined) return this.#replica.shelves.of(collection).values.size;
    let count = 0;
    for await (const page of this.scan(collection, query)) count += page.length;
    return count;
  }

  all<Value, Change>(collection: Collection<Value, Change>): ReadonlyMap<string, Value> {
    return this.#replica.shelves.of(collection).values;
  }

  transact<Result>(work: (transaction: Transaction) => Result): Promise<Result> {
    return this.#committer.submit(work);
  }

  watch<Value, Change>(
    collection: Collection<Value, Change>,
    listener: (committed: Committed<Value, Change>) => void,
  ): () => void {
    return this.log.subscribe(collection, listener);
  }

  trail<Value, Change>(
    collection: Collection<Value, Change>,
    key: string,
    query: TrailQuery<Value> = {},
  ): AsyncIterable<Committed<Value, Change>> {
    return this.#trailOf(collection, key).changes(query);
  }

  /** The trail as it is stored, for readers that can do without replaying it. */
  segments<Value, Change>(
    collection: Collection<Value, Change>,
    key: string,
    query: SegmentQuery,
  ): AsyncIterable<Segment<Value, Change>> {
    return this.#trailOf(collection, key).segments(query);
  }

  /** Called about once a second. The leader checkpoints when one is due; the others forget what it saved. */
  async maintain(leads: boolean): Promise<void> {
    await this.catchUp?.();
    const { open, closed } = this.#replica;
    const due =
      open.changes >= Math.max(GENERATION_CHANGES, open.records * GENERATION_CHANGES_PER_RECORD) ||
      open.size >= GENERATION_SIZE ||
      Date.now() - open.since >= this.#options.checkpointAfterMs;
    if (leads) await (due ? this.checkpoint() : this.#saveClosed());
    else if (closed.length > 0) this.#forgetUpTo(await checkpointSeq(this.database));
  }

  async checkpoint(): Promise<void> {
    if (this.#replica.open.changes > 0) {
      await this.transact((transaction) => transaction.write(cuts, 'last', transaction.now));
    }
    await this.#saveClosed();
  }

  idle(): Promise<void> {
    return this.#committer.idle();
  }

  async #saveClosed(): Promise<void> {
    for (const generation of [...this.#replica.closed]) {
      const keepJournalSince = this.#shared ? Date.now() - SHARED_JOURNAL_MS : Number.MAX_SAFE_INTEGER;
      const consumed = oldestPosition(this.all(cursors).values());
      await saveCheckpoint(this.database, generation, this.#replica.open, keepJournalSince, consumed);
      this.#forgetUpTo(generation.seq);
    }
  }

  #trailOf<Value, Change>(collection: Collection<Value, Change>, key: string): Trail<Value, Change> {
    const { shelves, closed, open, head } = this.#replica;
    const shelf = shelves.named(collection.name);
    const unfiled = [...closed, open].flatMap(({ seq, spans }) => {
      const span = spans.get(shelf)?.get(key)?.span;
      return span ? [{ seq, texts: () => span.texts() }] : [];
    });
    return new Trail({ database: this.database, head, unfiled }, collection, key);
  }

  #orderOf<Value, Change>(collection: Collection<Value, Change>): Order<Value, Change> {
    const shelf = this.#replica.shelves.of(collection);
    shelf.order ??= new Order(shelf.collection, shelf.values);
    return shelf.order;
  }

  #forgetUpTo(seq: number): void {
    this.#replica.closed = this.#replica.closed.filter((generation) => generation.seq > seq);
  }

  /** A read that is under way may have missed the caller's entry, so callers share the one after it. */
  #follow(): Promise<void> {
    if (!this.#nextFollow) {
      this.#nextFollow = this.#following.then(() => {
        this.#nextFollow = undefined;
        return this.#replica.follow();
      });
      this.#following = this.#nextFollow.catch(() => undefined);
    }
    return this.#nextFollow;
  }
}
