import { forRows, type Session, type SqlValue } from '../contract/database.ts';
import { pack } from '../trail/packing.ts';
import { CHANGES_PER_SEGMENT } from '../trail/span.ts';
import type { TrailSource } from '../trail/trail.ts';
import type { PostgresDatabase } from './database.ts';

const ROWS_PER_FILING = 50_000;
/** A consumer that lags by more than this in a partition loses the oldest. */
const MAX_UNCONSUMED_ROWS = 100_000;

export const INSERT_TRAILS =
  'INSERT INTO trails (collection, key, seq, first_at, last_at, body) VALUES ?rows';

interface SegmentRow {
  collection: string;
  key: string;
  first_at: number;
  last_at: number;
  text: string;
}

/** Rows of `changes` as the segments of trails, in the text of trail/span.ts. */
function segmentsWhere(condition: string): string {
  return `SELECT collection, key, min(seq) AS seq, min(at) AS first_at, max(at) AS last_at,
      '[' || min(before) || ',[' || rtrim(string_agg(repeat(at || ',', count), '' ORDER BY seq), ',') || '],['
        || string_agg(body, ',' ORDER BY seq) || ']]' AS text
    FROM (
      SELECT collection, key, seq, at, count, body, (sum(count) OVER record - count) / ${CHANGES_PER_SEGMENT} AS segment,
        CASE WHEN (sum(count) OVER record - count) % ${CHANGES_PER_SEGMENT} < coalesce(lag(count) OVER record, 1) THEN before END AS before
      FROM changes WHERE ${condition} WINDOW record AS (PARTITION BY collection, key ORDER BY seq)
    ) AS numbered GROUP BY collection, key, segment`;
}

/** A record's changes that are still only in the log, and how far the table `trails` reaches. */
export async function unfiledTrail(
  database: PostgresDatabase,
  { collection, key, partition }: { collection: string; key: string; partition: number },
): Promise<Omit<TrailSource, 'database'>> {
  // One statement, so that both are of the same moment.
  const rows = await database.query<{ filed: number; text: string | null }>(
    `SELECT filed, text FROM filings LEFT JOIN (${segmentsWhere(
      'part = ? AND seq > (SELECT filed FROM filings WHERE part = ?) AND for_trail AND collection = ? AND key = ?',
    )}) AS unfiled ON true WHERE part = ? ORDER BY seq`,
    [partition, partition, collection, key, partition],
  );
  const texts = rows.flatMap(({ text }) => text ?? []);
  const inOrder = (newestFirst?: boolean): string[] => (newestFirst ? texts.toReversed() : texts);
  const unfiled = texts.length > 0 ? [{ seq: Number.POSITIVE_INFINITY, texts: inOrder }] : [];
  return { head: rows[0]?.filed ?? 0, unfiled };
}

/** The rows for `trails` that hold a partition's changes after `filed` and up to `seq`. */
export async function trailRows(
  session: Session,
  { partition, filed, seq }: { partition: number; filed: number; seq: number },
): Promise<SqlValue[][]> {
  const segments = await session.query<SegmentRow>(
    `${segmentsWhere('part = ? AND seq > ? AND seq <= ? AND for_trail')} ORDER BY collection, key, seq`,
    [partition, filed, seq],
  );
  const rows: SqlValue[][] = [];
  let ofRecord: SegmentRow[] = [];
  for (const [index, segment] of segments.entries()) {
    const { collection, key } = segment;
    const next = segments[index + 1];
    ofRecord.push(segment);
    if (next?.collection === collection && next.key === key) continue;
    const first = Math.min(...ofRecord.map(({ first_at }) => first_at));
    const last = Math.max(...ofRecord.map(({ last_at }) => last_at));
    rows.push([collection, key, seq, first, last, pack(ofRecord.map(({ text }) => text))]);
    ofRecord = [];
  }
  return rows;
}

/** Moves a partition's changes up to `position` into trails. A second server that does the same does no harm. */
export async function fileChanges(
  database: PostgresDatabase,
  partition: number,
  position: number,
): Promise<void> {
  for (;;) {
    const [next] = await database.query<{ filed: number; seq: number | null }>(
      `SELECT filed, (SELECT max(seq) FROM (
         SELECT seq FROM changes WHERE part = ? AND seq > filed AND seq <= ? ORDER BY seq LIMIT ${ROWS_PER_FILING}
       ) AS some_rows) AS seq FROM filings WHERE part = ?`,
      [partition, position, partition],
    );
    if (!next?.seq) return;
    const { filed, seq } = next;
    const rows = await trailRows(database, { partition, filed, seq });
    await database.write([
      {
        sql: 'UPDATE filings SET filed = ? WHERE part = ? AND filed = ?',
        params: [seq, partition, filed],
        guards: true,
      },
      ...forRows(INSERT_TRAILS, rows),
    ]);
  }
}

/** Deletes a partition's filed changes up to `read`, which every server has passed, as far as consumers allow. */
export async function trimChanges(
  database: PostgresDatabase,
  partition: number,
  read: number,
  consumed: number,
): Promise<void> {
  let limit = Math.min(read, consumed);
  if (consumed < read) {
    const [overflow] = await database.query<{ seq: number }>(
      `SELECT seq FROM changes WHERE part = ? AND seq > ? AND seq <= ? ORDER BY seq DESC OFFSET ${MAX_UNCONSUMED_ROWS} LIMIT 1`,
      [partition, consumed, read],
    );
    if (overflow)
      await database.query('UPDATE filings SET dropped = ? WHERE part = ?', [overflow.seq, partition]);
    limit = overflow?.seq ?? limit;
  }
  await database.query(
    'DELETE FROM changes WHERE part = ? AND seq <= ? AND seq <= (SELECT filed FROM filings WHERE part = ?)',
    [partition, limit, partition],
  );
}
