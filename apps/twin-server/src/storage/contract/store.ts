import type {
  Collection,
  Committed,
  Reader,
  SmallCollection,
  TrailQuery,
  Transaction,
} from './collection.ts';
import type { Database } from './database.ts';
import type { ChangeLog } from './log.ts';
import type { Found, ScanQuery } from './scan.ts';

/** A stretch of one record's trail: its value before, then the time and content of each change. */
export type Segment<Value, Change> = readonly [base: Value | null, times: number[], changes: Change[]];

export interface SegmentQuery extends Omit<TrailQuery, 'isEarlier'> {
  /** Only segments that end after this position. */
  readonly afterSeq?: number;
}

export interface TransactOptions {
  /** Lets a busy store hold it back for up to a tenth of a second, where larger batches save much work. */
  readonly canWait?: boolean;
}

/** The records of an installation, on SQLite or on PostgreSQL. */
export interface Store {
  /** A record of a small collection. A large one is read inside `read` or `transact`. */
  get<Value, Change>(collection: SmallCollection<Value, Change>, key: string): Value | undefined;
  /** A live view of a small collection. */
  all<Value, Change>(collection: SmallCollection<Value, Change>): ReadonlyMap<string, Value>;
  /** Runs `work` on committed records. It may run again, so it must be synchronous and have no effect. */
  read<Result>(work: (reader: Reader) => Result): Promise<Result>;
  /** `read` for hot paths: there is a promise only if something had to be loaded. */
  readFast<Result>(work: (reader: Reader) => Result): Result | Promise<Result>;
  /**
   * Runs `work` in the next batch, and resolves once that is on disk and subscribers have been told.
   * A throw discards its writes. It runs again if a record had to be loaded or another server
   * changed one, so it must be synchronous and have no other effect.
   */
  transact<Result>(work: (transaction: Transaction) => Result, options?: TransactOptions): Promise<Result>;
  /** Pages of records, none of them empty. Other work goes on between two pages. */
  scan<Value, Change>(
    collection: Collection<Value, Change>,
    query?: ScanQuery<Value>,
  ): AsyncIterable<Found<Value>[]>;
  /** How many entries `scan` would give. */
  count<Value, Change>(collection: Collection<Value, Change>, query?: ScanQuery<Value>): Promise<number>;
  /** The retained past changes of one record. */
  trail<Value, Change>(
    collection: Collection<Value, Change>,
    key: string,
    query?: TrailQuery<Value>,
  ): AsyncIterable<Committed<Value, Change>>;
  /** The trail as it is stored, for readers that can do without replaying it. */
  segments<Value, Change>(
    collection: Collection<Value, Change>,
    key: string,
    query: SegmentQuery,
  ): AsyncIterable<Segment<Value, Change>>;
  /** For the table `trails` and those of history, which both kinds of store have. */
  readonly database: Database;
  /** For core/changes, which builds the change feed on it. */
  readonly log: ChangeLog;
  /** Takes in what other servers have committed so far. Undefined when there are no others. */
  readonly catchUp: (() => Promise<void>) | undefined;
  /** Transactions that wait for their batch. Callers that can push back do so when it grows. */
  readonly backlog: number;
}
