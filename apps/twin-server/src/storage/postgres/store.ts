import type { Collection, Committed, Reader, TrailQuery, Transaction } from '../contract/collection.ts';
import type { StoreName } from '../contract/database.ts';
import { cursors, positionIn } from '../contract/log.ts';
import { PARTITION_COUNT, partitionOfKey } from '../contract/partitions.ts';
import type { Found, ScanQuery } from '../contract/scan.ts';
import type { Segment, SegmentQuery, Store, TransactOptions } from '../contract/store.ts';
import { Trail } from '../trail/trail.ts';
import { Cache, isStorable } from './cache.ts';
import { Committer } from './committer.ts';
import { PostgresDatabase } from './database.ts';
import { fileChanges, trimChanges, unfiledTrail } from './filing.ts';
import { Interest } from './interest.ts';
import { PostgresLog } from './log.ts';
import { Lookup } from './lookup.ts';
import { countEntries, scanPages } from './scans.ts';

/** How often each partition is filed, and how long a server may be paused and still catch up. */
const ROUND_MS = 5 * 60_000;
/** The rows of a device that has been silent for one to two of these leave the cache. */
const ROUNDS_PER_CACHE_PERIOD = 2;

export interface PostgresStoreOptions {
  /** The collections that are large or have an `apply` of their own. */
  readonly collections: readonly Collection<unknown, unknown>[];
  readonly onError: (error: unknown) => void;
}

/** A store whose records are rows in PostgreSQL. Any number of servers open the same one. */
export class PostgresStore implements Store {
  /** For history. It has connections of its own, as commits and reads of records do. */
  readonly database: PostgresDatabase;
  readonly log: PostgresLog;
  readonly committer: Committer;
  readonly #connection: PostgresDatabase;
  readonly #readers: PostgresDatabase;
  readonly #cache: Cache;
  /** This server's position at the start of the last round, and of this one. */
  #roundPositions = [0, 0];
  #roundStart = performance.now();
  #rounds = 0;
  #nextPartition = 0;

  constructor(url: string, name: StoreName, { collections, onError }: PostgresStoreOptions) {
    this.database = new PostgresDatabase(url, name, { connections: 2 });
    this.#connection = new PostgresDatabase(url, name, { connections: 1, byKey: true });
    this.#readers = new PostgresDatabase(url, name, { connections: 3, byKey: true });
    this.#cache = new Cache(this.#readers, new Interest(), collections);
    this.log = new PostgresLog(this.#connection, this.#readers, this.#cache, onError);
    this.committer = new Committer(this.#cache, this.log);
  }

  /** Lets the readers of each store see the other's records. */
  static pair(data: PostgresStore, vault: PostgresStore): void {
    data.#cache.sibling = { isVault: true, cache: vault.#cache };
    vault.#cache.sibling = { isVault: false, cache: data.#cache };
  }

  async open(): Promise<void> {
    await this.log.open();
    await this.#cache.fill();
    this.#roundPositions = [0, this.log.position];
  }

  async close(): Promise<void> {
    await this.committer.idle();
    await Promise.all([this.database, this.#connection, this.#readers].map((pool) => pool.close()));
  }

  readonly catchUp = (): Promise<void> => this.log.catchUp();

  get backlog(): number {
    return this.committer.backlog;
  }

  /** Has the frequent changes of these partitions reach this server, which also files and trims them. */
  own(partitions: ReadonlySet<number>): void {
    this.#cache.interest.own(partitions);
    // What is held lacks the earlier changes of partitions that are new here.
    this.log.recent.clear();
  }

  get<Value, Change>(collection: Collection<Value, Change>, key: string): Value | undefined {
    return this.all(collection).get(key);
  }

  all<Value, Change>(collection: Collection<Value, Change>): ReadonlyMap<string, Value> {
    if (collection.large) throw new Error(`The collection "${collection.name}" is large, and not in memory.`);
    return this.#cache.of(collection).values as Map<string, Value>;
  }

  async read<Result>(work: (reader: Reader) => Result): Promise<Result> {
    return this.readFast(work);
  }

  readFast<Result>(work: (reader: Reader) => Result): Result | Promise<Result> {
    return new Lookup(this.#cache).run(work);
  }

  transact<Result>(work: (transaction: Transaction) => Result, options?: TransactOptions): Promise<Result> {
    return this.committer.submit(work, options?.canWait ?? false);
  }

  scan<Value, Change>(
    collection: Collection<Value, Change>,
    query: ScanQuery<Value> = {},
  ): AsyncIterable<Found<Value>[]> {
    const { order, cache } = this.#cache.of(collection);
    if (collection.large) return scanPages(cache.database, collection, query);
    return order.pages(query as ScanQuery<unknown>) as AsyncIterable<Found<Value>[]>;
  }

  async count<Value, Change>(
    collection: Collection<Value, Change>,
    query: ScanQuery<Value> = {},
  ): Promise<number> {
    if (collection.large) return countEntries(this.#cache.of(collection).cache.database, collection, query);
    let count = 0;
    for await (const page of this.scan(collection, query)) count += page.length;
    return count;
  }

  async *trail<Value, Change>(
    collection: Collection<Value, Change>,
    key: string,
    query: TrailQuery<Value> = {},
  ): AsyncIterable<Committed<Value, Change>> {
    if (isStorable(key)) yield* (await this.#trailOf(collection, key)).changes(query);
  }

  async *segments<Value, Change>(
    collection: Collection<Value, Change>,
    key: string,
    query: SegmentQuery,
  ): AsyncIterable<Segment<Value, Change>> {
    if (isStorable(key)) yield* (await this.#trailOf(collection, key)).segments(query);
  }

  /** Called about once a second. It files and trims those of this server's partitions whose turn has come. */
  async maintain(): Promise<void> {
    const due = (PARTITION_COUNT * (performance.now() - this.#roundStart)) / ROUND_MS;
    while (this.#nextPartition < Math.min(due, PARTITION_COUNT)) await this.#tidy(this.#nextPartition++);
    if (due >= PARTITION_COUNT) await this.#startRound();
  }

  /** Ends the round at once. */
  async checkpoint(): Promise<void> {
    for (const { part } of await this.database.query<{ part: number }>('SELECT DISTINCT part FROM changes'))
      await this.#tidy(part);
    await this.#startRound();
  }

  async #startRound(): Promise<void> {
    const [, read = 0] = this.#roundPositions;
    // First, since this is how a server that has yet to read those changes learns that they are gone.
    await this.database.query('DELETE FROM commits WHERE seq < ?', [read]);
    this.#roundPositions = [read, this.log.position];
    this.#roundStart = performance.now();
    this.#nextPartition = 0;
    if (++this.#rounds % ROUNDS_PER_CACHE_PERIOD === 0) this.#cache.endPeriod();
  }

  async #tidy(partition: number): Promise<void> {
    if (!this.#cache.interest.owned.has(partition)) return;
    await fileChanges(this.database, partition, this.log.position);
    const [read = 0] = this.#roundPositions;
    const consumed = [...this.all(cursors).values()].map((cursor) => positionIn(cursor, partition));
    if (read > 0) await trimChanges(this.database, partition, read, Math.min(read, ...consumed));
  }

  async #trailOf<Value, Change>(
    collection: Collection<Value, Change>,
    key: string,
  ): Promise<Trail<Value, Change>> {
    const { database } = this;
    const address = { collection: collection.name, key, partition: partitionOfKey(key) };
    return new Trail({ database, ...(await unfiledTrail(database, address)) }, collection, key);
  }
}
