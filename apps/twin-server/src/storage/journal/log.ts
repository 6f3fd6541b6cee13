import type { Collection, Committed } from '../contract/collection.ts';
import type { Database } from '../contract/database.ts';
import type { ChangeLog, LogEntry, LogPage } from '../contract/log.ts';
import type { Entry } from './journal.ts';
import { splitLines } from './lines.ts';
import type { State } from './state.ts';

const ENTRIES_PER_PAGE = 16;

/** The journal as a log of changes. A position is the number of an entry. */
export class JournalLog implements ChangeLog {
  readonly #database: Database;
  readonly #state: State;

  constructor(database: Database, state: State) {
    this.#database = database;
    this.#state = state;
  }

  get position(): number {
    return this.#state.head;
  }

  get highest(): number {
    return this.#state.head;
  }

  subscribe<Value, Change>(
    collection: Collection<Value, Change>,
    listener: (committed: Committed<Value, Change>) => void,
  ): () => void {
    const { listeners } = this.#state.tables.of(collection);
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  demand(): () => void {
    return () => {};
  }

  async after(position: number, collections: ReadonlySet<string>): Promise<LogPage> {
    const { head, recent } = this.#state;
    recent.start(head);
    const held = recent.between(position, head, collections);
    if (held) return { entries: held, position: head, hasMore: false, hasGap: false };

    const rows = await this.#database.query<Entry>(
      `SELECT seq, at, body FROM journal WHERE seq > ? AND seq <= ? ORDER BY seq LIMIT ${ENTRIES_PER_PAGE}`,
      [position, head],
    );
    const entries: LogEntry[] = [];
    for (const { seq, at, body } of rows) {
      for (const { name, key, change, note } of splitLines(body)) {
        if (collections.has(name))
          entries.push({ position: seq, collection: name, change: { key, at, change, note } });
      }
    }
    const reached = rows.at(-1)?.seq ?? head;
    const hasGap = (rows[0]?.seq ?? head + 1) > position + 1;
    return { entries, position: reached, hasMore: reached < this.position, hasGap };
  }
}
