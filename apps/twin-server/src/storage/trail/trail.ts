import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Collection, Committed, TrailQuery } from '../contract/collection.ts';
import type { Database } from '../contract/database.ts';
import type { Segment, SegmentQuery } from '../contract/store.ts';
import { type Filed, parseSegment, unpack } from './packing.ts';

/** A read starts with one row, which is all that many need. */
const MOST_ROWS_PER_READ = 16;
const SLICE_MS = 2;
const LATEST = Number.MAX_SAFE_INTEGER;

/** Segments that may not be in the table yet, and the position under which they will be. */
export interface Unfiled {
  readonly seq: number;
  texts(newestFirst?: boolean): Iterable<string>;
}

export interface TrailSource {
  readonly database: Database;
  /** The position of the last commit. */
  readonly head: number;
  /** Oldest first. The table is read only up to the first of them, which may be filed meanwhile. */
  readonly unfiled: readonly Unfiled[];
}

/** The retained past changes of one record. Reading them lets other work in between. */
export class Trail<Value, Change> {
  readonly #source: TrailSource;
  readonly #collection: Collection<Value, Change>;
  readonly #key: string;
  #pauseAt = performance.now() + SLICE_MS;

  constructor(source: TrailSource, collection: Collection<Value, Change>, key: string) {
    this.#source = source;
    this.#collection = collection;
    this.#key = key;
  }

  async *segments(query: SegmentQuery): AsyncGenerator<Segment<Value, Change>> {
    const { from = 0, to = LATEST } = query;
    for await (const { text } of this.#filed(query)) {
      const segment = parseSegment<Value, Change>(text);
      if (segment[1].some((at) => at >= from && at <= to)) yield segment;
      if (performance.now() > this.#pauseAt) await this.#pause();
    }
  }

  async *changes(query: TrailQuery<Value>): AsyncGenerator<Committed<Value, Change>> {
    const { isEarlier, newestFirst, ...bounds } = query;
    const segments = isEarlier ? this.#onwardFrom(isEarlier, bounds) : this.segments(query);
    for await (const segment of segments) {
      const changes = this.#replay(segment, query);
      if (!newestFirst) yield* changes;
      else {
        const all: Committed<Value, Change>[] = [];
        for await (const change of changes) all.push(change);
        yield* all.reverse();
      }
    }
  }

  async *#replay(
    [base, times, changes]: Segment<Value, Change>,
    { from = 0, to = LATEST, isEarlier }: TrailQuery<Value>,
  ): AsyncGenerator<Committed<Value, Change>> {
    let after: Value | undefined = base ?? undefined;
    for (const [index, change] of changes.entries()) {
      const [before, at] = [after, times[index] ?? 0];
      after = this.#collection.apply(before, change);
      const isWanted = at >= from && at <= to && !(after !== undefined && isEarlier?.(after));
      if (isWanted) yield { key: this.#key, at, change, before, after };
      if (performance.now() > this.#pauseAt) await this.#pause();
    }
  }

  /** The segments from the last one that starts with an earlier value. */
  async *#onwardFrom(
    isEarlier: (value: Value) => boolean,
    bounds: SegmentQuery,
  ): AsyncGenerator<Segment<Value, Change>> {
    const startsEarlier = ([base]: Segment<Value, Change>): boolean => base === null || isEarlier(base);
    let held: Segment<Value, Change> | undefined;
    for await (const segment of this.segments({ ...bounds, afterSeq: await this.#seek(startsEarlier) })) {
      if (held && !startsEarlier(segment)) yield held;
      held = segment;
    }
    if (held) yield held;
  }

  /** By halving: the last position after which the trail goes on with a segment that passes the test. */
  async #seek(passes: (segment: Segment<Value, Change>) => boolean): Promise<number> {
    const probe = async (query: SegmentQuery): Promise<number | undefined> => {
      for await (const { seq, text } of this.#filed(query))
        return passes(parseSegment(text)) ? Math.min(seq, this.#source.head + 1) : undefined;
      return undefined;
    };
    const newest = await probe({ newestFirst: true });
    if (newest !== undefined) return newest - 1;
    let [passed, high] = [1, this.#source.head];
    for (let low = 0; low <= high; ) {
      const middle = Math.floor((low + high) / 2);
      const seq = await probe({ afterSeq: middle });
      if (seq === undefined) high = middle - 1;
      else passed = low = seq;
    }
    return passed - 1;
  }

  async *#filed(query: SegmentQuery): AsyncGenerator<Filed> {
    const { newestFirst, afterSeq = 0 } = query;
    const unfiled = this.#source.unfiled.filter(({ seq }) => seq > afterSeq);
    if (!newestFirst) yield* this.#stored(query);
    for (const each of newestFirst ? unfiled.reverse() : unfiled) {
      for (const text of each.texts(newestFirst)) yield { seq: each.seq, text };
    }
    if (newestFirst) yield* this.#stored(query);
  }

  /** Rows may be bundled between two reads, so the bounds apply to segments, and a row past them is read too. */
  async *#stored({ from = 0, to = LATEST, newestFirst, afterSeq = 0 }: SegmentQuery): AsyncGenerator<Filed> {
    const { database, head, unfiled } = this.#source;
    const record = [this.#collection.name, this.#key];
    const times = [Math.floor(Math.max(from, 0)), Math.ceil(Math.min(to, LATEST))];
    let [low, high] = [afterSeq, Math.min(unfiled[0]?.seq ?? LATEST, head + 1)];
    for (let limit = 1; low + 1 < high; limit = Math.min(4 * limit, MOST_ROWS_PER_READ)) {
      const rows = await database.query<{ seq: number; body: Uint8Array }>(
        `SELECT seq, body FROM trails WHERE collection = ? AND key = ? AND seq > ?
         AND seq <= coalesce((SELECT min(seq) FROM trails WHERE collection = ? AND key = ? AND seq >= ?), ?)
         AND last_at >= ? AND first_at <= ? ORDER BY seq ${newestFirst ? 'DESC' : 'ASC'} LIMIT ${limit}`,
        [...record, low, ...record, high, high, ...times],
      );
      for (const row of rows) {
        const segments = (await unpack(row)).filter(({ seq }) => seq > low && seq < high);
        yield* newestFirst ? segments.toReversed() : segments;
        if (newestFirst) high = segments[0]?.seq ?? high;
        else low = row.seq;
      }
      if (rows.length < limit) return;
    }
  }

  async #pause(): Promise<void> {
    await nextTurn();
    this.#pauseAt = performance.now() + SLICE_MS;
  }
}
