/**
 * A kind of record. The store journals changes and derives values from them, so a change is a stored
 * format: `apply` must give the same result for it in every later release.
 */
export interface Collection<Value, Change> {
  readonly name: string;
  /** Pure. Returns a new value, or undefined to remove the record. Values and changes are JSON. */
  apply(current: Value | undefined, change: Change): Value | undefined;
  /** An equal value that takes less memory, for records that were parsed from a checkpoint. */
  revive?(value: Value): Value;
  /** Set to keep past changes readable through `Store.trail`. */
  readonly keepsTrail?: boolean;
}

const LOG_PREFIX = 'log:';
const replace = <Value>(_current: Value | undefined, change: Value | null): Value | undefined =>
  change ?? undefined;
const count = (entries: number | undefined): number => (entries ?? 0) + 1;

/** A collection whose change is the whole new value, or null to remove it. */
export function records<Value>(name: string): Collection<Value, Value | null> {
  return { name, apply: replace };
}

/** A collection that only grows: read it through `Store.trail`. Its value counts the entries. */
export function log<Entry>(name: string): Collection<number, Entry> {
  return { name: LOG_PREFIX + name, apply: count, keepsTrail: true };
}

export function isLog(name: string): boolean {
  return name.startsWith(LOG_PREFIX);
}

/** `records` and `log` collections can be told from their names; others are listed when a store opens. */
export function plainCollection(name: string): Collection<unknown, unknown> {
  return isLog(name) ? log(name.slice(LOG_PREFIX.length)) : records(name);
}

export interface Reader {
  get<Value, Change>(collection: Collection<Value, Change>, key: string): Value | undefined;
}

/** Reads see the transaction's own writes, and those of every transaction before it. */
export interface Transaction extends Reader {
  /** Unix time in ms, which is also the `at` of this transaction's changes. */
  readonly now: number;
  write<Value, Change>(collection: Collection<Value, Change>, key: string, change: Change): Value | undefined;
}

/** A change that is on disk. */
export interface Committed<Value, Change> {
  readonly key: string;
  readonly at: number;
  readonly change: Change;
  readonly before: Value | undefined;
  readonly after: Value | undefined;
}

export interface TrailQuery {
  /** Bounds on `at`, both inclusive. */
  readonly from?: number;
  readonly to?: number;
  readonly newestFirst?: boolean;
}

/**
 * Every record is in memory and every change goes through one journal, so reads are synchronous and
 * each server sees the changes of all the others, in one order.
 */
export interface Store extends Reader {
  /** A live view of committed records. */
  all<Value, Change>(collection: Collection<Value, Change>): ReadonlyMap<string, Value>;
  /**
   * Runs `work` in the next batch, and resolves once that is on disk and watchers have been told.
   * A throw discards its writes. It runs again if another server changed a record that it read or
   * wrote, so it must be synchronous and have no other effect.
   */
  transact<Result>(work: (transaction: Transaction) => Result): Promise<Result>;
  /** Calls `listener` for each committed change, from any server. Returns the way to stop. */
  watch<Value, Change>(
    collection: Collection<Value, Change>,
    listener: (committed: Committed<Value, Change>) => void,
  ): () => void;
  /** The retained past changes of one record. */
  trail<Value, Change>(
    collection: Collection<Value, Change>,
    key: string,
    query?: TrailQuery,
  ): AsyncIterable<Committed<Value, Change>>;
  /** Takes in what other servers have committed so far. Undefined when there are no others. */
  readonly catchUp: (() => Promise<void>) | undefined;
  /** Transactions that wait for their batch. Callers that can push back do so when it grows. */
  readonly backlog: number;
}
