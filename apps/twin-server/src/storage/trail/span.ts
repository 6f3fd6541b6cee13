import { stringifyJson } from '../../base/json/text.ts';

/** Reading a past value replays at most this many changes. */
export const CHANGES_PER_SEGMENT = 128;
const FEW_CHANGES = 8;

/** One record's changes that are not in the `trails` table yet. */
export class Span {
  times: number[] = [];
  /** As JSON. */
  changes: string[] = [];
  /** The record before each segment. */
  #bases: unknown[] = [];

  add(before: unknown, at: number, change: string): void {
    if (this.changes.length % CHANGES_PER_SEGMENT === 0) this.#bases = appended(this.#bases, before);
    this.times = appended(this.times, at);
    this.changes = appended(this.changes, change);
  }

  /** The JSON of each segment that is there now. Each is made only when it is asked for. */
  *texts(newestFirst = false): Generator<string> {
    const [indexes, count] = [[...this.#bases.keys()], this.changes.length];
    for (const index of newestFirst ? indexes.reverse() : indexes) {
      const start = index * CHANGES_PER_SEGMENT;
      const end = Math.min(start + CHANGES_PER_SEGMENT, count);
      yield segmentText(
        stringifyJson(this.#bases[index] ?? null),
        this.times.slice(start, end),
        this.changes.slice(start, end),
      );
    }
  }
}

/** `push` leaves room for 16 more, and in a large fleet most spans never have that many. */
function appended<Item>(list: Item[], item: Item): Item[] {
  if (list.length < FEW_CHANGES) return list.concat([item]);
  list.push(item);
  return list;
}

/** From the JSON of the record before, and of each change. */
function segmentText(base: string, times: readonly number[], changes: readonly string[]): string {
  return `[${base},[${times.join(',')}],[${changes.join(',')}]]`;
}
