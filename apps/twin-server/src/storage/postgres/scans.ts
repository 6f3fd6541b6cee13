import type { Collection, Index } from '../contract/collection.ts';
import { PARTITION_COUNT } from '../contract/partitions.ts';
import { DEFAULT_PAGE_SIZE, type Found, type ScanQuery, storedTerm } from '../contract/scan.ts';
import { boundsOf } from '../shared/bounds.ts';
import { decodeValue, isStorable } from './cache.ts';
import type { PostgresDatabase } from './database.ts';

/** No text sorts after it. */
const LAST_CHARACTER = '\u{10ffff}';

type Position = ScanQuery<unknown>['after'];

export function indexName(collection: { readonly name: string }, index: Pick<Index<never>, 'name'>): string {
  return `${collection.name}/${index.name}`;
}

/** The table and the conditions that give a scan's entries, as SQL from FROM on. */
function entriesOf<Value, Change>(
  collection: Collection<Value, Change>,
  query: ScanQuery<Value>,
  after: Position,
): { sql: string; params: unknown[] } {
  const { index, among, partitions } = query;
  const { lowest, highest, prefix } = boundsOf(collection, query);
  const bounded = index ? 'term' : 'key';
  const text = (value: string): string => (isStorable(value) ? value : storedTerm(value));
  const conditions: [sql: string, ...params: unknown[]][] = [
    index
      ? ['terms WHERE name = ?', indexName(collection, index)]
      : ['states WHERE collection = ?', collection.name],
  ];
  // With two lower bounds, PostgreSQL may start every page at the first and read its way up to the second.
  const isPastLowest =
    after && Buffer.compare(Buffer.from(after.term ?? after.key), Buffer.from(lowest)) >= 0;
  if (lowest !== '' && !isPastLowest) conditions.push([`${bounded} >= ?`, text(lowest)]);
  if (after && index)
    conditions.push([
      '(name, term, key) > (?, ?, ?)',
      indexName(collection, index),
      after.term ?? '',
      text(after.key),
    ]);
  else if (after) conditions.push(['key > ?', text(after.key)]);
  if (highest !== undefined) conditions.push([`${bounded} <= ?`, text(highest)]);
  if (prefix !== '') conditions.push([`${bounded} <= ?`, text(prefix) + LAST_CHARACTER.repeat(4)]);
  if (among)
    conditions.push([
      `${bounded} = ANY (?::text[])`,
      index ? among.map(storedTerm) : among.filter(isStorable),
    ]);
  // As a filter: as a condition on the index, it would have each partition looked up by itself.
  if (partitions && partitions.size < PARTITION_COUNT)
    conditions.push(['part + 0 = ANY (?::int[])', [...partitions]]);
  return {
    sql: conditions.map(([sql]) => sql).join(' AND '),
    params: conditions.flatMap(([, ...params]) => params),
  };
}

/** Reads the database and leaves the cache alone, so that a long scan pushes nothing out of it. */
export async function* scanPages<Value, Change>(
  database: PostgresDatabase,
  collection: Collection<Value, Change>,
  query: ScanQuery<Value>,
): AsyncGenerator<Found<Value>[]> {
  const { index, pageSize = DEFAULT_PAGE_SIZE } = query;
  for (let after = query.after; ; ) {
    const { sql, params } = entriesOf(collection, query, after);
    const rows = await database.query<{ key: string; term?: string; value: string }>(
      index
        ? `SELECT term, key, value FROM (SELECT term, key, part FROM ${sql} ORDER BY name, term, key LIMIT ?) AS found
           JOIN states USING (key, part) WHERE collection = ? ORDER BY term, key`
        : `SELECT key, value FROM ${sql} ORDER BY collection, key LIMIT ?`,
      [...params, pageSize, ...(index ? [collection.name] : [])],
    );
    if (rows.length > 0)
      yield rows.map((row) => ({ ...row, value: decodeValue(collection, row.value) as Value }));
    if (rows.length < pageSize) return;
    after = rows.at(-1);
  }
}

export async function countEntries<Value, Change>(
  database: PostgresDatabase,
  collection: Collection<Value, Change>,
  query: ScanQuery<Value>,
): Promise<number> {
  const { sql, params } = entriesOf(collection, query, query.after);
  const [row] = await database.query<{ count: number }>(`SELECT count(*) FROM ${sql}`, params);
  return row?.count ?? 0;
}
