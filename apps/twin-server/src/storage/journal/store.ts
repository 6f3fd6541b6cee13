import type { Collection, Committed, Reader, TrailQuery, Transaction } from '../contract/collection.ts';
import type { Database } from '../contract/database.ts';
import { type ChangeLog, cursors, oldestPosition } from '../contract/log.ts';
import type { Found, ScanQuery } from '../contract/scan.ts';
import type { Segment, SegmentQuery, Store } from '../contract/store.ts';
import { Order } from '../shared/order.ts';
import { Trail } from '../trail/trail.ts';
import { saveCheckpoint } from './checkpoint.ts';
import { Committer } from './committer.ts';
import { JournalLog } from './log.ts';
import { checkpointMarks, State } from './state.ts';

// These bound both the memory that a generation holds and the time that a start spends replaying.
const GENERATION_CHANGES = 100_000;
const GENERATION_CHANGES_PER_RECORD = 4;
const GENERATION_SIZE = 32 * 1024 * 1024;

export interface StoreOptions {
  /** The collections with an `apply` of their own, which replay needs. */
  readonly collections: readonly Collection<unknown, unknown>[];
  /** The longest that a change stays only in the journal. */
  readonly checkpointAfterMs: number;
  readonly onError: (error: unknown) => void;
}

/** A store that one process holds in memory, with a journal and checkpoints on disk. */
export class JournalStore implements Store {
  readonly database: Database;
  readonly log: ChangeLog;
  readonly catchUp = undefined;
  readonly #options: StoreOptions;
  readonly #state: State;
  readonly #committer: Committer;

  private constructor(database: Database, options: StoreOptions) {
    this.database = database;
    this.#options = options;
    this.#state = new State(database, options.collections, options.onError);
    this.#committer = new Committer(database, this.#state);
    this.log = new JournalLog(database, this.#state);
  }

  static async open(database: Database, options: StoreOptions): Promise<JournalStore> {
    const store = new JournalStore(database, options);
    await store.#state.load();
    return store;
  }

  /** Lets the readers of each store see the other's records. */
  static pair(data: JournalStore, vault: JournalStore): void {
    data.#state.tables.sibling = { isVault: true, tables: vault.#state.tables };
    vault.#state.tables.sibling = { isVault: false, tables: data.#state.tables };
  }

  get backlog(): number {
    return this.#committer.backlog;
  }

  get<Value, Change>(collection: Collection<Value, Change>, key: string): Value | undefined {
    const { tables } = this.#state;
    return (tables.elsewhere(collection) ?? tables).of(collection).values.get(key);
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
    if (query === undefined) return this.#state.tables.of(collection).values.size;
    let count = 0;
    for await (const page of this.scan(collection, query)) count += page.length;
    return count;
  }

  all<Value, Change>(collection: Collection<Value, Change>): ReadonlyMap<string, Value> {
    return this.#state.tables.of(collection).values;
  }

  transact<Result>(work: (transaction: Transaction) => Result): Promise<Result> {
    return this.#committer.submit(work);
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

  /** Called about once a second. It checkpoints when that is due. */
  async maintain(): Promise<void> {
    const { open } = this.#state;
    const due =
      open.changes >= Math.max(GENERATION_CHANGES, open.records * GENERATION_CHANGES_PER_RECORD) ||
      open.size >= GENERATION_SIZE ||
      performance.now() - open.since >= this.#options.checkpointAfterMs;
    await (due ? this.checkpoint() : this.#saveClosed());
  }

  async checkpoint(): Promise<void> {
    if (this.#state.open.changes > 0) {
      await this.transact((transaction) => transaction.write(checkpointMarks, 'last', transaction.now));
    }
    await this.#saveClosed();
  }

  idle(): Promise<void> {
    return this.#committer.idle();
  }

  async #saveClosed(): Promise<void> {
    for (const generation of [...this.#state.closed]) {
      const consumed = oldestPosition(this.all(cursors).values());
      await saveCheckpoint(this.database, generation, this.#state.open, consumed);
      this.#state.closed = this.#state.closed.filter(({ seq }) => seq > generation.seq);
    }
  }

  #trailOf<Value, Change>(collection: Collection<Value, Change>, key: string): Trail<Value, Change> {
    const { tables, closed, open, head } = this.#state;
    const table = tables.named(collection.name);
    const unfiled = [...closed, open].flatMap(({ seq, spans }) => {
      const span = spans.get(table)?.get(key)?.span;
      return span ? [{ seq, texts: (newestFirst?: boolean) => span.texts(newestFirst) }] : [];
    });
    return new Trail({ database: this.database, head, unfiled }, collection, key);
  }

  #orderOf<Value, Change>(collection: Collection<Value, Change>): Order<Value, Change> {
    const table = this.#state.tables.of(collection);
    table.order ??= new Order(table.collection, table.values);
    return table.order;
  }
}
