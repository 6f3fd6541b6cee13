import { SetupError } from '../../base/errors.ts';
import { type Collection, records } from '../contract/collection.ts';
import type { Database } from '../contract/database.ts';
import { RecentChanges } from '../shared/recent-changes.ts';
import { loadCheckpoint } from './checkpoint.ts';
import { Generation } from './generation.ts';
import { type Entry, entriesAfter } from './journal.ts';
import { splitLines } from './lines.ts';
import { Tables, type Write } from './tables.ts';

const ENTRIES_PER_READ = 200;

/** A write to this collection closes the generation, so that a replay closes it at the same entry. */
export const checkpointMarks = records<number>('cuts');

/** The committed state in memory: the last checkpoint, with the journal applied up to `head`. */
export class State {
  readonly tables: Tables;
  readonly recent = new RecentChanges();
  head = 0;
  open = new Generation();
  /** Closed generations that are not known to be checkpointed, oldest first. */
  closed: Generation[] = [];
  readonly #database: Database;
  readonly #onError: (error: unknown) => void;
  #ahead: ReadonlyMap<string, number> = new Map();

  constructor(
    database: Database,
    listed: readonly Collection<unknown, unknown>[],
    onError: (error: unknown) => void,
  ) {
    this.#database = database;
    this.tables = new Tables(listed);
    this.#onError = onError;
  }

  async load(): Promise<void> {
    ({ seq: this.head, ahead: this.#ahead } = await loadCheckpoint(this.#database, this.tables));
    for (let entries: Entry[] | undefined; entries?.length !== 0; ) {
      entries = await entriesAfter(this.#database, this.head, ENTRIES_PER_READ);
      for (const entry of entries) {
        if (entry.seq !== this.head + 1)
          throw new SetupError(
            `The journal is damaged: entry ${this.head + 1} is missing. Restore a backup.`,
          );
        this.advance(entry, this.#replay(entry));
      }
    }
    this.#ahead = new Map();
  }

  /** Takes in the next entry. Listeners hear of it only once all of it can be read. */
  advance(entry: Entry, writes: Iterable<Write>): void {
    const applied: Write[] = [];
    for (const write of writes) {
      if (write.after === undefined) write.table.values.delete(write.key);
      else write.table.values.set(write.key, write.after);
      write.table.order?.update(write);
      this.open.add(write);
      applied.push(write);
    }
    this.recent.add(entry.seq, applied);
    this.head = entry.seq;
    this.open.size += entry.body.length;
    if (this.open.spans.has(this.tables.named(checkpointMarks.name))) {
      this.open.seq = entry.seq;
      this.closed.push(this.open);
      this.open = new Generation();
    }
    for (const write of applied) this.#tell(write);
  }

  /** Lazy, so that each change is applied to the result of the one before. */
  *#replay({ seq, at, body }: Entry): Generator<Write> {
    for (const { name, key, change, note, text } of splitLines(body)) {
      // A mark is never skipped: it ends the generation that the saved records belong to.
      if (
        this.#ahead.size > 0 &&
        name !== checkpointMarks.name &&
        seq <= (this.#ahead.get(`${name}/${key}`) ?? 0)
      )
        continue;
      const table = this.tables.named(name);
      const before = table.values.get(key);
      const after = table.collection.apply(before, change);
      yield { table, name, key, at, change, before, after, note, text };
    }
  }

  #tell(write: Write): void {
    for (const listener of write.table.listeners) {
      try {
        listener(write);
      } catch (error) {
        this.#onError(error);
      }
    }
  }
}
