import type { Json } from '../../base/json/json.ts';
import { type Collection, type Committed, records } from './collection.ts';

/** A change as the log keeps it: without the record's values, but with its collection's `note`. */
export interface Logged<Change> {
  readonly key: string;
  readonly at: number;
  readonly change: Change;
  readonly note: Json | undefined;
}

export interface LogEntry {
  readonly position: number;
  readonly collection: string;
  /** A recent change still has its values. */
  readonly change: Committed<unknown, unknown> | Logged<unknown>;
}

export interface LogPage {
  readonly entries: LogEntry[];
  /** Where to go on from. */
  readonly position: number;
  readonly hasMore: boolean;
  /** Set if the log no longer reaches back to the position that was asked for. */
  readonly hasGap: boolean;
}

/** A store's committed changes. Each commit has a position, and a record's changes rise in position. */
export interface ChangeLog {
  /** Every change up to here has been told to subscribers. */
  readonly position: number;
  /** The latest commit that has been told. With several servers, some before it may be still to come. */
  readonly highest: number;
  /** Hears each change that reaches this server, in each record's order. Returns the way to stop. */
  subscribe<Value, Change>(
    collection: Collection<Value, Change>,
    listener: (committed: Committed<Value, Change>) => void,
  ): () => void;
  /** Has the frequent changes of more partitions reach this server. Returns the way to stop. */
  demand(partitions: Iterable<number>): () => void;
  /** The next changes of some collections. It has the frequent ones of this server's partitions at least. */
  after(position: number, collections: ReadonlySet<string>): Promise<LogPage>;
}

/** How far a consumer has come: in all partitions, or in each. */
export type Cursor = number | readonly number[];

/** By consumer. The log is kept back to the oldest of them, up to `MAX_KEPT_BYTES`. */
export const cursors = records<Cursor>('feed-cursors');

export const MAX_KEPT_BYTES = 2 * 1024 ** 3;

export function positionIn(cursor: Cursor, partition: number): number {
  return typeof cursor === 'number' ? cursor : (cursor[partition] ?? 0);
}

export function oldestPosition(all: Iterable<Cursor>): number {
  return Math.min(...[...all].map((cursor) => (typeof cursor === 'number' ? cursor : Math.min(...cursor))));
}
