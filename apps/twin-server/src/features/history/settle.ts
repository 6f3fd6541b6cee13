import { type ThingChange, things } from '../../core/twins/record.ts';
import { type Database, forRows, type SqlValue, type Statement } from '../../storage/contract/database.ts';
import { decodeSegment } from '../../storage/journal/segment.ts';
import { decodeChunk, encodeChunk, type Run } from './chunk.ts';
import { Harvest } from './harvest.ts';

const CHUNK_POINTS = 1024;
/** Retention removes whole chunks, so none may cover too long a time. */
const CHUNK_MS = 7 * 24 * 3_600_000;
const SEGMENTS_AT_ONCE = 32;

const UPSERT_CHUNKS = `INSERT INTO history (thing, series, part, first_at, last_at, points, body) VALUES ?rows
  ON CONFLICT (thing, series, part) DO UPDATE
  SET first_at = excluded.first_at, last_at = excluded.last_at, points = excluded.points, body = excluded.body`;

interface LastChunk {
  series: string;
  part: number;
  first_at: number;
  points: number;
  body: Uint8Array;
}

/** Rows that add `run` to a series, topping up its last chunk first. */
function chunkRows(thingId: string, series: string, run: Run, last: LastChunk | undefined): SqlValue[][] {
  const topsUp = last && last.points < CHUNK_POINTS && (run.times[0] ?? 0) - last.first_at < CHUNK_MS;
  const held: Run = topsUp ? decodeChunk(last.body) : { times: [], values: [] };
  const [allTimes, allValues] = [held.times.concat(run.times), held.values.concat(run.values)];
  const firstPart = last ? last.part + (topsUp ? 0 : 1) : 0;
  const rows: SqlValue[][] = [];
  for (let start = 0; start < allTimes.length; start += CHUNK_POINTS) {
    const times = allTimes.slice(start, start + CHUNK_POINTS);
    const body = encodeChunk({ times, values: allValues.slice(start, start + CHUNK_POINTS) });
    rows.push([
      thingId,
      series,
      firstPart + rows.length,
      Math.min(...times),
      Math.max(...times),
      times.length,
      body,
    ]);
  }
  return rows;
}

interface Settlement {
  /** To be written in one transaction. Empty when the thing has nothing to settle. */
  readonly statements: Statement[];
  readonly more: boolean;
}

/**
 * Turns a thing's next checkpointed trail segments into history chunks. Its mark says how far that
 * has come, and moves in the same transaction, so each point is in exactly one of the two places.
 */
async function planSettlement(database: Database, thingId: string): Promise<Settlement> {
  const segments = await database.query<{ mark: number; seq: number; body: Uint8Array }>(
    `WITH settled AS (SELECT coalesce(max(seq), 0) AS mark FROM history_marks WHERE thing = ?)
     SELECT mark, seq, body FROM settled CROSS JOIN trails WHERE collection = ? AND key = ? AND seq > mark
     ORDER BY seq LIMIT ${SEGMENTS_AT_ONCE}`,
    [thingId, things.name, thingId],
  );
  const newest = segments.at(-1);
  if (!newest) return { statements: [], more: false };

  const harvest = new Harvest();
  for (const { body } of segments) harvest.add(decodeSegment<unknown, ThingChange>(body)[2]);
  const lastChunks =
    harvest.startsAfresh || newest.mark === 0
      ? []
      : await database.query<LastChunk>(
          `SELECT series, part, first_at, points, body FROM history WHERE thing = ?
           AND (series, part) IN (SELECT series, max(part) FROM history WHERE thing = ? GROUP BY series)`,
          [thingId, thingId],
        );
  const lastOf = new Map(lastChunks.map((chunk) => [chunk.series, chunk]));
  const rows = [...harvest.runs].flatMap(([series, run]) =>
    chunkRows(thingId, series, run, lastOf.get(series)),
  );
  const moveMark: Statement = {
    sql: `INSERT INTO history_marks (thing, seq) VALUES (?, ?)
          ON CONFLICT (thing) DO UPDATE SET seq = excluded.seq WHERE history_marks.seq = ?`,
    params: [thingId, newest.seq, newest.mark],
    guards: true,
  };
  const forget = harvest.startsAfresh
    ? [{ sql: 'DELETE FROM history WHERE thing = ?', params: [thingId] }]
    : [];
  return {
    statements: [moveMark, ...forget, ...forRows(UPSERT_CHUNKS, rows)],
    more: segments.length === SEGMENTS_AT_ONCE,
  };
}

const STATEMENTS_AT_ONCE = 50;

export async function settle(database: Database, thingIds: Iterable<string>): Promise<void> {
  const pending: Statement[] = [];
  for (const thingId of thingIds) {
    for (let more = true; more; ) {
      const settlement = await planSettlement(database, thingId);
      pending.push(...settlement.statements);
      more = settlement.more;
      if (more || pending.length >= STATEMENTS_AT_ONCE) await database.write(pending.splice(0));
    }
  }
  if (pending.length > 0) await database.write(pending);
}
