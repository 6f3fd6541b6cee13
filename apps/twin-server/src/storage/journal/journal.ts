import type { Database } from '../contract/database.ts';

/** One committed batch. lines.ts has the format of `body`. */
export interface Entry {
  readonly seq: number;
  readonly at: number;
  readonly body: string;
}

export interface Proposal {
  /** The last entry that the batch had seen. */
  readonly base: number;
  readonly at: number;
  readonly body: string;
  /** `collection/key` of each record that it wrote, and of each that it read or wrote. */
  readonly written: ReadonlySet<string>;
  readonly read: ReadonlySet<string>;
}

export interface Journal {
  readonly database: Database;
  /** Whether other servers append too. */
  readonly shared: boolean;
  /** The new entry's number, or undefined if an entry after `base` wrote something that was read. */
  append(proposal: Proposal): Promise<number | undefined>;
}

export const ENTRIES_PER_READ = 200;

/** Entry `seq` comes without its body: the reader has it, and only checks that it is still there. */
export function entriesFrom(database: Database, seq: number): Promise<Entry[]> {
  return database.query(
    `SELECT seq, at, CASE WHEN seq = ? THEN '' ELSE body END AS body FROM journal
     WHERE seq >= ? ORDER BY seq LIMIT ${ENTRIES_PER_READ}`,
    [seq, seq],
  );
}

/** The journal of a database that only this process writes, where nothing can conflict. */
export function soleJournal(database: Database): Journal {
  return {
    database,
    shared: false,
    async append({ base, at, body }) {
      await database.write([
        { sql: 'INSERT INTO journal (seq, at, body) VALUES (?, ?, ?)', params: [base + 1, at, body] },
      ]);
      return base + 1;
    },
  };
}
