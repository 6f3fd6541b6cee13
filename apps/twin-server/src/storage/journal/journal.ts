import type { Database } from '../contract/database.ts';

/** One committed batch. lines.ts has the format of `body`. */
export interface Entry {
  readonly seq: number;
  readonly at: number;
  readonly body: string;
}

export function entriesAfter(database: Database, seq: number, limit: number): Promise<Entry[]> {
  return database.query(`SELECT seq, at, body FROM journal WHERE seq > ? ORDER BY seq LIMIT ${limit}`, [seq]);
}

export async function appendEntry(database: Database, { seq, at, body }: Entry): Promise<void> {
  await database.write([
    { sql: 'INSERT INTO journal (seq, at, body) VALUES (?, ?, ?)', params: [seq, at, body] },
  ]);
}
