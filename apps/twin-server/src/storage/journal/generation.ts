import type { Shelf, Write } from './tables.ts';

/** What happened to one record within a generation. */
export interface Span {
  readonly base: unknown;
  latest: unknown;
  /** The time and JSON of each change, kept only where the collection has a trail. */
  readonly times: number[];
  readonly changes: string[];
}

/** The changes between two checkpoints, by record. So far they are on disk only in the journal. */
export class Generation {
  readonly spans = new Map<Shelf, Map<string, Span>>();
  /** The journal entry that ended it; infinite while it is open. */
  seq = Number.POSITIVE_INFINITY;
  /** When its first change was made. */
  since = Number.POSITIVE_INFINITY;
  records = 0;
  changes = 0;
  /** Characters of journal that a start would have to replay. */
  size = 0;

  add(write: Write): void {
    const { shelf, key } = write;
    let spans = this.spans.get(shelf);
    if (!spans) {
      spans = new Map();
      this.spans.set(shelf, spans);
    }
    let span = spans.get(key);
    if (!span) {
      span = { base: write.before, latest: undefined, times: [], changes: [] };
      spans.set(key, span);
      this.records++;
    }
    span.latest = write.after;
    if (shelf.collection.keepsTrail) {
      span.times.push(write.at);
      span.changes.push(write.text);
    }
    if (this.changes++ === 0) this.since = write.at;
  }
}
