import { type Collection, records } from '../contract/collection.ts';
import type { Database } from '../contract/database.ts';
import { RecentChanges } from '../shared/recent-changes.ts';
import { loadCheckpoint } from './checkpoint.ts';
import { Generation } from './generation.ts';
import { ENTRIES_PER_READ, type Entry, entriesFrom } from './journal.ts';
import { splitLines } from './lines.ts';
import { Shelves, type Write } from './tables.ts';

/** A write to this collection closes the generation, at the same entry on every server. */
export const cuts = records<number>('cuts');

export class JournalGap extends Error {
  constructor() {
    super('The journal no longer continues from what this server holds. Restart it to load the data anew.');
  }
}

/** The committed state in memory: the last checkpoint, with the journal applied up to `head`. */
export class Replica {
  readonly shelves: Shelves;
  readonly recent = new RecentChanges();
  head = 0;
  open = new Generation();
  /** Closed generations that are not known to be checkpointed, oldest first. */
  closed: Generation[] = [];
  readonly #database: Database;
  readonly #onError: (error: unknown) => void;
  #headAt: number | undefined;
  #ahead: ReadonlyMap<string, number> = new Map();

  constructor(
    database: Database,
    listed: readonly Collection<unknown, unknown>[],
    onError: (error: unknown) => void,
  ) {
    this.#database = database;
    this.shelves = new Shelves(listed);
    this.#onError = onError;
  }

  async load(): Promise<void> {
    ({ seq: this.head, ahead: this.#ahead } = await loadCheckpoint(this.#database, this.shelves));
    await this.follow();
    this.#ahead = new Map();
  }

  /** Applies the entries that the journal has past `head`. */
  async follow(): Promise<void> {
    for (;;) {
      const [head, headAt] = [this.head, this.#headAt];
      const entries = await entriesFrom(this.#database, head);
      const [first] = entries;
      // The database was put back to an earlier state, as by a failover to a replica that lagged.
      const isRewound = first ? first.seq === head && first.at !== (headAt ?? first.at) : head > 0;
      if (isRewound) throw new JournalGap();
      for (const entry of entries) {
        if (entry.seq > this.head + 1) throw new JournalGap();
        if (entry.seq > this.head) this.advance(entry, this.#replay(entry));
      }
      if (entries.length < ENTRIES_PER_READ) return;
    }
  }

  /** Takes in the next entry. Watchers hear of it only once all of it can be read. */
  advance(entry: Entry, writes: Iterable<Write>): void {
    const applied: Write[] = [];
    for (const write of writes) {
      if (write.after === undefined) write.shelf.values.delete(write.key);
      else write.shelf.values.set(write.key, write.after);
      write.shelf.order?.update(write);
      this.open.add(write);
      applied.push(write);
    }
    this.recent.add(entry.seq, applied);
    this.head = entry.seq;
    this.#headAt = entry.at;
    this.open.size += entry.body.length;
    if (this.open.spans.has(this.shelves.named(cuts.name))) {
      this.open.seq = entry.seq;
      this.closed.push(this.open);
      this.open = new Generation();
    }
    for (const write of applied) this.#tell(write);
  }

  /** Lazy, so that each change is applied to the result of the one before. */
  *#replay({ seq, at, body }: Entry): Generator<Write> {
    for (const { name, key, change, note, text } of splitLines(body)) {
      // A cut is never skipped: it ends the generation that the saved records belong to.
      if (this.#ahead.size > 0 && name !== cuts.name && seq <= (this.#ahead.get(`${name}/${key}`) ?? 0))
        continue;
      const shelf = this.shelves.named(name);
      const before = shelf.values.get(key);
      const after = shelf.collection.apply(before, change);
      yield { shelf, name, key, at, change, before, after, note, text };
    }
  }

  #tell(write: Write): void {
    for (const watcher of write.shelf.watchers) {
      try {
        watcher(write);
      } catch (error) {
        this.#onError(error);
      }
    }
  }
}
