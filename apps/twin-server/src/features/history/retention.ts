import { things } from '../../core/twins/record.ts';
import { type Database, placeholders } from '../../storage/contract/database.ts';

// Each function removes what ended before a time, and says how much that was.

/** A thing's segments go only once their points are in history. */
export async function pruneTrails(
  database: Database,
  collection: string,
  keys: readonly string[],
  before: number,
): Promise<number> {
  if (keys.length === 0) return 0;
  const isSettled = 'AND seq <= (SELECT seq FROM history_marks WHERE thing = trails.key)';
  const rows = await database.query(
    `DELETE FROM trails WHERE collection = ? AND key IN ${placeholders(keys.length)} AND last_at < ?
     ${collection === things.name ? isSettled : ''} RETURNING seq`,
    [collection, ...keys, before],
  );
  return rows.length;
}

export async function pruneHistory(
  database: Database,
  thingIds: readonly string[],
  before: number,
): Promise<number> {
  if (thingIds.length === 0) return 0;
  const chunks = await database.query<{ points: number }>(
    `DELETE FROM history WHERE thing IN ${placeholders(thingIds.length)} AND last_at < ? RETURNING points`,
    [...thingIds, before],
  );
  return chunks.reduce((sum, { points }) => sum + points, 0);
}

/** Incidents go with them. A thing with no past left, such as a deleted one, also loses its mark. */
export async function pruneSummaries(
  database: Database,
  thingIds: readonly string[],
  before: number,
): Promise<number> {
  if (thingIds.length === 0) return 0;
  const listed = placeholders(thingIds.length);
  const remove = (table: string): Promise<unknown[]> =>
    database.query(`DELETE FROM ${table} WHERE thing IN ${listed} AND last_at < ? RETURNING last_at`, [
      ...thingIds,
      before,
    ]);
  const weeks = await remove('history_summaries');
  await remove('history_incidents');
  const lacks = (table: string): string =>
    `NOT EXISTS (SELECT 1 FROM ${table} WHERE thing = history_marks.thing)`;
  await database.query(
    `DELETE FROM history_marks WHERE thing IN ${listed}
     AND ${['history', 'history_summaries', 'history_incidents'].map(lacks).join(' AND ')}
     AND NOT EXISTS (SELECT 1 FROM trails WHERE collection = ? AND key = history_marks.thing)`,
    [...thingIds, things.name],
  );
  return weeks.length;
}

export async function pruneLogs(database: Database, before: number): Promise<number> {
  // A range, unlike LIKE, can use the index. It holds every name that starts with "log:".
  const rows = await database.query(
    `DELETE FROM trails WHERE collection > 'log:' AND collection < 'log;' AND last_at < ? RETURNING seq`,
    [before],
  );
  return rows.length;
}
