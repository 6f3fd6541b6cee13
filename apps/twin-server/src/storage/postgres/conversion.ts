import { randomUUID } from 'node:crypto';
import type { Collection } from '../contract/collection.ts';
import type { Session } from '../contract/database.ts';
import { partitionOfKey } from '../contract/partitions.ts';
import { termsOf } from '../contract/scan.ts';
import { checkpointMarks } from '../journal/state.ts';
import { JournalStore } from '../journal/store.ts';
import type { PostgresDatabase } from './database.ts';
import { indexName, scanPages } from './scans.ts';

const ROWS_PER_PAGE = 2000;

type Collections = readonly Collection<unknown, unknown>[];

/** Whether the store is in the journal's tables: those of an earlier release, or of a restore or a move. */
export async function isUnconverted(session: Session): Promise<boolean> {
  const [row] = await session.query<{ found: boolean }>(`SELECT to_regclass('journal') IS NOT NULL AS found`);
  return row?.found === true;
}

/** Turns the journal's tables into rows. They go in the last transaction, so a start after a crash begins anew. */
export async function convertJournal(database: PostgresDatabase, collections: Collections): Promise<void> {
  const head = await checkpointAll(database, collections);
  await database.query('TRUNCATE states, terms, built_indexes, changes, commits');
  for (let after = ['', '']; ; ) {
    const rows = await database.query<{ collection: string; key: string; value: string }>(
      `SELECT collection, key, value FROM records WHERE (collection, key) > (?, ?) AND value IS NOT NULL
       AND collection <> ? ORDER BY collection, key LIMIT ${ROWS_PER_PAGE}`,
      [...after, checkpointMarks.name],
    );
    const last = rows.at(-1);
    if (!last) break;
    await database.query(
      `INSERT INTO states (collection, key, part, version, value) SELECT collection, key, part, ?, value
       FROM unnest(?::text[], ?::text[], ?::smallint[], string_to_array(?, E'\\n')) AS copied (collection, key, part, value)`,
      [
        head + 1,
        rows.map(({ collection }) => collection),
        rows.map(({ key }) => key),
        rows.map(({ key }) => partitionOfKey(key)),
        rows.map(({ value }) => value).join('\n'),
      ],
    );
    after = [last.collection, last.key];
  }
  await database.write([
    { sql: 'UPDATE filings SET filed = ?, dropped = 0', params: [head + 1] },
    {
      sql: `INSERT INTO commits VALUES (setval('commit_numbers', ?), ?, false, '0')`,
      params: [head + 1, randomUUID()],
    },
    { sql: 'DROP TABLE journal, checkpoint, records' },
  ]);
  if (head > 0) await database.query('ANALYZE states');
}

/** Leaves nothing only in the journal. Returns the number of its last entry. */
async function checkpointAll(database: PostgresDatabase, collections: Collections): Promise<number> {
  const [{ head = 0, saved = 0 } = {}] = await database.query<{ head?: number; saved?: number }>(
    'SELECT (SELECT coalesce(max(seq), 0) FROM journal) AS head, (SELECT seq FROM checkpoint) AS saved',
  );
  if (head <= saved) return saved;
  const store = await JournalStore.open(database, { collections, checkpointAfterMs: 0, onError() {} });
  await store.checkpoint();
  return store.log.position;
}

/** Builds the indexes that this release has and the database lacks, and drops those that it no longer has. */
export async function buildIndexes(
  database: PostgresDatabase,
  collections: Collections,
  requireAlone: () => Promise<void>,
): Promise<void> {
  const rows = await database.query<{ name: string }>('SELECT name FROM built_indexes');
  const unused = new Set(rows.map(({ name }) => name));
  for (const collection of collections.filter(({ large }) => large)) {
    const missing = (collection.indexes ?? []).filter(
      (index) => !unused.delete(indexName(collection, index)),
    );
    if (missing.length === 0) continue;
    await requireAlone();
    const names = missing.map((index) => indexName(collection, index));
    await database.query('DELETE FROM terms WHERE name = ANY (?::text[])', [names]);
    for await (const page of scanPages(database, collection, { pageSize: ROWS_PER_PAGE })) {
      const terms = page.flatMap(({ key, value }) =>
        missing.flatMap((index, at) =>
          [...termsOf(index, key, value)].map((term) => ({ name: names[at], term, key })),
        ),
      );
      await database.query(
        `INSERT INTO terms (name, term, key, part)
         SELECT * FROM unnest(?::text[], ?::text[], ?::text[], ?::smallint[]) ON CONFLICT DO NOTHING`,
        [
          terms.map(({ name }) => name),
          terms.map(({ term }) => term),
          terms.map(({ key }) => key),
          terms.map(({ key }) => partitionOfKey(key)),
        ],
      );
    }
    await database.query('INSERT INTO built_indexes SELECT unnest(?::text[])', [names]);
  }
  for (const name of unused) {
    await requireAlone();
    await database.write(
      ['built_indexes', 'terms'].map((table) => ({
        sql: `DELETE FROM ${table} WHERE name = ?`,
        params: [name],
      })),
    );
  }
}
