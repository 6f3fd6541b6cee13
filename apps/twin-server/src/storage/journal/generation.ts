import { Span } from '../trail/span.ts';
import type { Table, Write } from './tables.ts';

/** What happened to one record within a generation. */
export interface Changed {
  latest: unknown;
  /** Only where the collection has a trail. */
  readonly span: Span | undefined;
}

/** The changes between two checkpoints, by record. So far they are on disk only in the journal. */
export class Generation {
  readonly spans = new Map<Table, Map<string, Changed>>();
  /** The journal entry that ended it; infinite while it is open. */
  seq = Number.POSITIVE_INFINITY;
  /** When its first change was made, by the monotonic clock. */
  since = Number.POSITIVE_INFINITY;
  records = 0;
  changes = 0;
  /** Characters of journal that a start would have to replay. */
  size = 0;

  add(write: Write): void {
    const { table, key } = write;
    let spans = this.spans.get(table);
    if (!spans) {
      spans = new Map();
      this.spans.set(table, spans);
    }
    let changed = spans.get(key);
    if (!changed) {
      changed = { latest: undefined, span: table.collection.keepsTrail ? new Span() : undefined };
      spans.set(key, changed);
      this.records++;
    }
    changed.latest = write.after;
    changed.span?.add(write.before, write.at, write.text);
    if (this.changes++ === 0) this.since = performance.now();
  }
}
