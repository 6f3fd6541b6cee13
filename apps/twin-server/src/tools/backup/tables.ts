import { randomUUID } from 'node:crypto';
import { clock } from '../../base/time/clock.ts';
import { restoreMarks } from '../../core/restores/restores.ts';
import { type CopySource, forRows, type Session, type SqlValue } from '../../storage/contract/database.ts';

interface Table {
  readonly name: string;
  readonly key: readonly string[];
  readonly rest: readonly string[];
  readonly rowsAtOnce: number;
}

const TABLES: readonly Table[] = [
  { name: 'checkpoint', key: ['seq'], rest: [], rowsAtOnce: 10 },
  { name: 'journal', key: ['seq'], rest: ['at', 'body'], rowsAtOnce: 100 },
  { name: 'records', key: ['collection', 'key'], rest: ['seq', 'value'], rowsAtOnce: 1000 },
  {
    name: 'trails',
    key: ['collection', 'key', 'seq'],
    rest: ['first_at', 'last_at', 'body'],
    rowsAtOnce: 200,
  },
  {
    name: 'history',
    key: ['thing', 'series', 'part'],
    rest: ['first_at', 'last_at', 'points', 'body'],
    rowsAtOnce: 1000,
  },
  { name: 'history_marks', key: ['thing'], rest: ['seq'], rowsAtOnce: 1000 },
  {
    name: 'history_summaries',
    key: ['thing', 'series', 'week'],
    rest: ['last_at', 'body'],
    rowsAtOnce: 1000,
  },
  {
    name: 'history_incidents',
    key: ['thing', 'last_at', 'cause'],
    rest: ['first_at', 'readings'],
    rowsAtOnce: 1000,
  },
  { name: 'blobs', key: ['name', 'part'], rest: ['body'], rowsAtOnce: 50 },
];

export type Progress = (text: string) => void;

/** Replaces one store's content with another's. Either may be SQLite or PostgreSQL. */
export async function copyTables(source: CopySource, target: Session, progress: Progress): Promise<void> {
  for (const { name, key, rest, rowsAtOnce } of TABLES) {
    const columns = [...key, ...rest];
    await target.query(`DELETE FROM ${name}`);
    let after: SqlValue[] = [];
    for (let copied = 0; ; ) {
      const past = after.length > 0 ? `WHERE (${key.join()}) > (${key.map(() => '?').join()})` : '';
      const page = await source.query<Record<string, SqlValue>>(
        `SELECT ${columns.join()} FROM ${name} ${past} ORDER BY ${key.join()} LIMIT ${rowsAtOnce}`,
        after,
      );
      const rows = page.map((row) => columns.map((column) => row[column] ?? null));
      // Version 1 could store history under two names that differ only in half a character, and read alike.
      const insert = `INSERT INTO ${name} (${columns.join()}) VALUES ?rows${name === 'history' ? ' ON CONFLICT DO NOTHING' : ''}`;
      for (const { sql, params } of forRows(insert, rows)) {
        await target.query(sql, params);
      }
      copied += rows.length;
      progress(`${name}: ${copied} rows`);
      if (rows.length < rowsAtOnce) break;
      after = rows.at(-1)?.slice(0, key.length) ?? [];
    }
  }
  await source.addUnfiledTrails?.(target);
}

/** Tells the server that starts on this data that more may have happened since. */
export async function markAsRestored(data: Session): Promise<void> {
  await data.query('INSERT INTO records (collection, key, seq, value) VALUES (?, ?, 0, ?)', [
    restoreMarks.name,
    randomUUID(),
    String(clock.now()),
  ]);
}

export async function isEmpty(store: Session): Promise<boolean> {
  // A checkpoint always leaves its own entry in the journal.
  return (await store.query('SELECT seq FROM journal LIMIT 1')).length === 0;
}
