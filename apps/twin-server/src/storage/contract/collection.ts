import type { Json } from '../../base/json/json.ts';

export type { Store } from './store.ts';

/** Another way to find the records of a large collection. */
export interface Index<Value> {
  /** Stored. Give the index a new name when `terms` changes, and it is built anew. */
  readonly name: string;
  /** Pure. The terms under which a record is found; most records should have few, or none. */
  terms(value: Value, key: string): readonly string[];
}

/**
 * A kind of record. The store keeps changes and derives values from them, so a change is a stored
 * format: `apply` must give the same result for it in every later release.
 */
export interface Collection<Value, Change> {
  readonly name: string;
  /** Pure. Returns a new value, or undefined to remove the record. Values and changes are JSON. */
  apply(current: Value | undefined, change: Change): Value | undefined;
  /** An equal value that takes less memory, for records that were parsed from the database. */
  revive?(value: Value): Value;
  /** Set to keep past changes readable through `Store.trail`. */
  readonly keepsTrail?: boolean;
  /** Set for keys and credentials, which a restore of the twins must leave alone. */
  readonly inVault?: boolean;
  /** Set if it grows with the fleet, so that no server can hold all of it. */
  readonly large?: boolean;
  readonly indexes?: readonly Index<Value>[];
  /**
   * True for changes that come as often as readings. They reach only the servers that own or follow the
   * record's partition, and must leave its index terms as they were. For large collections only.
   */
  isFrequent?(change: Change): boolean;
  /** What a consumer that reads a change later needs to know of the values around it. Keep it short. */
  note?(committed: Committed<Value, Change>): Json | undefined;
}

/** Every server holds all of it, so it can be read at any time. */
export type SmallCollection<Value, Change> = Collection<Value, Change> & { readonly large?: false };

/** Read through `Store.read`, `Store.transact` or `Store.scan`. */
export type LargeCollection<Value, Change> = Collection<Value, Change> & { readonly large: true };

const LOG_PREFIX = 'log:';
const replace = <Value>(_current: Value | undefined, change: Value | null): Value | undefined =>
  change ?? undefined;
const count = (entries: number | undefined): number => (entries ?? 0) + 1;

/** A small collection whose change is the whole new value, or null to remove it. */
export function records<Value>(
  name: string,
  options: { readonly inVault?: boolean } = {},
): SmallCollection<Value, Value | null> {
  return { name, apply: replace, ...options };
}

/** `records`, for a collection that grows with the fleet. */
export function largeRecords<Value>(
  name: string,
  options: Pick<Collection<Value, Value | null>, 'inVault' | 'indexes' | 'isFrequent' | 'revive'> = {},
): LargeCollection<Value, Value | null> {
  return { name, apply: replace, large: true, ...options };
}

/** A collection that only grows: read it through `Store.trail`. Its value counts the entries. */
export function log<Entry>(name: string): SmallCollection<number, Entry> {
  return { name: LOG_PREFIX + name, apply: count, keepsTrail: true };
}

export function isLog(name: string): boolean {
  return name.startsWith(LOG_PREFIX);
}

/** `records` and `log` collections can be told from their names; others are listed when a store opens. */
export function plainCollection(name: string): Collection<unknown, unknown> {
  return isLog(name) ? log(name.slice(LOG_PREFIX.length)) : records(name);
}

/**
 * Reads records of both stores, within the function that it was passed to. A record that is not in
 * memory reads as undefined; the store then discards the outcome, loads it, and runs the function again.
 */
export interface Reader {
  get<Value, Change>(collection: Collection<Value, Change>, key: string): Value | undefined;
  /** Has these records loaded together, for a loop that would stop at the first one missing. */
  prefetch<Value, Change>(collection: Collection<Value, Change>, keys: Iterable<string>): void;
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

export interface TrailQuery<Value = never> {
  /** Bounds on `at`, both inclusive. */
  readonly from?: number;
  readonly to?: number;
  readonly newestFirst?: boolean;
  /**
   * Leaves out the changes that lead to such a value, without replaying most of them. It must hold up
   * to some change and never after. Not with `newestFirst`.
   */
  readonly isEarlier?: (value: Value) => boolean;
}
