import type { Collection, Committed, Reader } from '../../storage/contract/collection.ts';
import type { Logged } from '../../storage/contract/log.ts';

/**
 * A typed kind of change, derived from the commits of one collection. A feature declares its own
 * beside its records; the feed needs no list of them.
 */
export interface ChangeKind<Event, Value = unknown, Change = unknown> {
  readonly collection: Collection<Value, Change>;
  /** Undefined for a commit that is not of this kind. It may run again, as the work of `Store.read` may. */
  describe(committed: Committed<Value, Change>, reader: Reader): Event | undefined;
  /** The thing that a commit is about, if that is not what its key starts with. */
  thingOf?(committed: Committed<Value, Change>): string | null | undefined;
  /** Set if it leaves out the collection's frequent changes, which then need not reach this server. */
  readonly skipsFrequent?: boolean;
}

/** A kind that a consumer can catch up on, since it can also be told without the record's past values. */
export interface DurableKind<Event, Value = unknown, Change = unknown>
  extends ChangeKind<Event, Value, Change> {
  recall(logged: Logged<Change>, reader: Reader): Event | undefined;
}

/** Every commit of a collection, with the record before and after. */
export function changesOf<Value, Change>(
  collection: Collection<Value, Change>,
  thingOf?: (value: Value) => string | null,
): ChangeKind<Committed<Value, Change>, Value, Change> {
  return {
    collection,
    describe: (committed) => committed,
    ...(thingOf && {
      thingOf: ({ before, after = before }) => (after === undefined ? undefined : thingOf(after)),
    }),
  };
}

/** A durable kind that follows from the change alone, as any does whose change is the whole new record. */
export function durableKind<Event, Value, Change>(
  collection: Collection<Value, Change>,
  describe: (change: Omit<Logged<Change>, 'note'>, reader: Reader) => Event | undefined,
): DurableKind<Event, Value, Change> {
  return { collection, describe, recall: describe };
}
