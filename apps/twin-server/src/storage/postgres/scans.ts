import type { Collection, Index } from '../contract/collection.ts';
import { PARTITION_COUNT } from '../contract/partitions.ts';
import { DEFAULT_PAGE_SIZE, type Found, type ScanQuery, storedTerm } from '../contract/scan.ts';
import { boundsOf } from '../shared/bounds.ts';
import { decodeValue, isStorable } from './cache.ts';
import type { PostgresDatabase } from './database.ts';

/** No text sorts after it. */
const LAST_CHARACTER = '\u{10ffff}';
const HIGH_CHARACTER = /[\ud800-\uffff]/;
const KEYS_PER_QUERY = 1000;

type Condition = [sql: string, ...params: unknown[]];

export function indexName(collection: { readonly name: string }, index: Pick<Index<never>, 'name'>): string {
  return `${collection.name}/${index.name}`;
}

/** The database's order. JavaScript's differs only among characters from the surrogates up. */
function byBytes(one: string, other: string): number {
  if (HIGH_CHARACTER.test(one)) return Buffer.compare(Buffer.from(one), Buffer.from(other));
  return one < other ? -1 : Number(one > other);
}

const text = (value: string): string => (isStorable(value) ? value : storedTerm(value));

/**
 * What comes behind `after`, as stretches of the index that follow each other. Given one condition on term and
 * key together, PostgreSQL would start at the first term and read its way up.
 */
function stretchesOf<Value>({ index, after }: ScanQuery<Value>): Condition[] {
  if (!after) return [['true']];
  const { term = '', key } = after;
  if (!index) return [['key > ?', text(key)]];
  return [
    ['term = ? AND key > ?', term, text(key)],
    ['term > ?', term],
  ];
}

/** The table and the conditions that give a scan's entries, as SQL from FROM on. */
function entriesOf<Value, Change>(
  collection: Collection<Value, Change>,
  query: ScanQuery<Value>,
  stretch: Condition,
): { sql: string; params: unknown[] } {
  const { index, among, partitions } = query;
  const { lowest, highest, prefix } = boundsOf(collection, query);
  const bounded = index ? 'term' : 'key';
  const conditions: Condition[] = [
    index
      ? ['terms WHERE name = ?', indexName(collection, index)]
      : ['states WHERE collection = ?', collection.name],
    stretch,
  ];
  if (lowest !== '') conditions.push([`${bounded} >= ?`, text(lowest)]);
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

async function pageOf<Value, Change>(
  database: PostgresDatabase,
  collection: Collection<Value, Change>,
  query: ScanQuery<Value>,
  limit: number,
): Promise<Found<Value>[]> {
  const { index, among } = query;
  // To get a list's entries in the index's order, PostgreSQL would read the whole index. No index has this order.
  const sorted = among ? ` || ''` : '';
  const page: Found<Value>[] = [];
  for (const stretch of stretchesOf(query)) {
    if (page.length === limit) break;
    const { sql, params } = entriesOf(collection, query, stretch);
    const rows = await database.query<{ key: string; term?: string; value: string }>(
      index
        ? `SELECT term, key, value FROM (SELECT term, key, part FROM ${sql} ORDER BY name, term${sorted}, key LIMIT ?) AS found
           JOIN states USING (key, part) WHERE collection = ? ORDER BY term, key`
        : `SELECT key, value FROM ${sql} ORDER BY collection, key${sorted} LIMIT ?`,
      [...params, limit - page.length, ...(index ? [collection.name] : [])],
    );
    for (const row of rows) page.push({ ...row, value: decodeValue(collection, row.value) as Value });
  }
  return page;
}

/** Reads the database and leaves the cache alone, so that a long scan pushes nothing out of it. */
export async function* scanPages<Value, Change>(
  database: PostgresDatabase,
  collection: Collection<Value, Change>,
  query: ScanQuery<Value>,
): AsyncGenerator<Found<Value>[]> {
  const { index, among, pageSize = DEFAULT_PAGE_SIZE } = query;
  if (among && !index) return yield* pagesOfKeys(database, collection, query, among);
  const bounds = among?.length === 1 ? { ...query, among: undefined, equals: among[0] } : query;
  for (let after = query.after; ; ) {
    const page = await pageOf(database, collection, { ...bounds, after }, pageSize);
    if (page.length > 0) yield page;
    if (page.length < pageSize) return;
    after = page.at(-1);
  }
}

/** Asks for a few keys at a time, since a query reads the rows of all that it names. */
async function* pagesOfKeys<Value, Change>(
  database: PostgresDatabase,
  collection: Collection<Value, Change>,
  query: ScanQuery<Value>,
  among: readonly string[],
): AsyncGenerator<Found<Value>[]> {
  const { pageSize = DEFAULT_PAGE_SIZE } = query;
  const keys = [...new Set(among)].sort(byBytes);
  const found: Found<Value>[] = [];
  for (let start = 0; start < keys.length; start += KEYS_PER_QUERY) {
    const some = keys.slice(start, start + KEYS_PER_QUERY);
    found.push(...(await pageOf(database, collection, { ...query, among: some }, some.length)));
    while (found.length >= pageSize) yield found.splice(0, pageSize);
  }
  if (found.length > 0) yield found;
}

export async function countEntries<Value, Change>(
  database: PostgresDatabase,
  collection: Collection<Value, Change>,
  query: ScanQuery<Value>,
): Promise<number> {
  let count = 0;
  for (const stretch of stretchesOf(query)) {
    const { sql, params } = entriesOf(collection, query, stretch);
    const [row] = await database.query<{ count: number }>(`SELECT count(*) FROM ${sql}`, params);
    count += row?.count ?? 0;
  }
  return count;
}
