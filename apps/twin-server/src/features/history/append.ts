import {
  type Database,
  forRows,
  placeholders,
  type SqlValue,
  type Statement,
} from '../../storage/contract/database.ts';
import { decodeChunk, emptyRun, encodeChunk, joined, type Run, sliceOf } from './chunk.ts';
import { type Harvest, sizeOf } from './harvest.ts';

const CHUNK_POINTS = 1024;
const CHUNK_SIZE = 64 * 1024;
/** Retention removes whole chunks, so none may cover too long a time. */
const CHUNK_MS = 7 * 24 * 3_600_000;
const SERIES_PER_READ = 64;

const UPSERT_CHUNKS = `INSERT INTO history (thing, series, part, first_at, last_at, points, body) VALUES ?rows
  ON CONFLICT (thing, series, part) DO UPDATE
  SET first_at = excluded.first_at, last_at = excluded.last_at, points = excluded.points, body = excluded.body`;

/** A thing keeps the series with the most points, so names that come and go push out only each other. */
const DROP_EXCESS_SERIES = `DELETE FROM history WHERE thing = ? AND series IN (
  SELECT series FROM history WHERE thing = ? GROUP BY series
  ORDER BY sum(points) DESC, max(last_at) DESC LIMIT 1000000000 OFFSET ?)`;

interface LastChunk {
  thing: string;
  series: string;
  part: number;
  body: Uint8Array;
}

/** Statements that add what was harvested, by thing, to the chunks of history. */
export async function appendHarvests(
  database: Database,
  harvests: ReadonlyMap<string, Harvest>,
  maxSeries: number,
): Promise<Statement[]> {
  const lastChunks = await lastChunksOf(database, harvests);
  const rows: SqlValue[][] = [];
  const [before, after]: [Statement[], Statement[]] = [[], []];
  for (const [thingId, { runs, startsAfresh }] of harvests) {
    if (startsAfresh) before.push({ sql: 'DELETE FROM history WHERE thing = ?', params: [thingId] });
    let hasNewSeries = false;
    for (const [series, run] of runs) {
      const last = startsAfresh ? undefined : lastChunks.get(`${thingId}/${series}`);
      hasNewSeries ||= last === undefined;
      for (const row of chunkRows(run, last)) rows.push([thingId, series, ...row]);
    }
    if (hasNewSeries) after.push({ sql: DROP_EXCESS_SERIES, params: [thingId, thingId, maxSeries] });
  }
  return [...before, ...forRows(UPSERT_CHUNKS, rows), ...after];
}

async function lastChunksOf(
  database: Database,
  harvests: ReadonlyMap<string, Harvest>,
): Promise<Map<string, LastChunk>> {
  const thingIds = [...harvests.keys()];
  const names = [...new Set([...harvests.values()].flatMap(({ runs }) => [...runs.keys()]))];
  const chunks = new Map<string, LastChunk>();
  while (names.length > 0) {
    const some = names.splice(0, SERIES_PER_READ);
    const rows = await database.query<LastChunk>(
      `SELECT thing, series, part, body FROM (
         SELECT thing, series, max(part) AS part FROM history
         WHERE thing IN ${placeholders(thingIds.length)} AND series IN ${placeholders(some.length)}
         GROUP BY thing, series
       ) AS latest JOIN history USING (thing, series, part)`,
      [...thingIds, ...some],
    );
    for (const row of rows) {
      if (harvests.get(row.thing)?.runs.has(row.series)) chunks.set(`${row.thing}/${row.series}`, row);
    }
  }
  return chunks;
}

/** Tops up the series' last chunk, and goes on in new ones. Points stay in the order of their arrival. */
function chunkRows(run: Run, last: LastChunk | undefined): SqlValue[][] {
  const held: Run = last ? decodeChunk(last.body) : emptyRun();
  const all = joined([held, run]);
  const rows: SqlValue[][] = [];
  for (let start = 0, part = last?.part ?? 0; start < all.times.length; part++) {
    const end = Math.max(chunkEnd(all, start), held.times.length);
    if (end > held.times.length) {
      const chunk = sliceOf(all, start, end);
      rows.push([part, Math.min(...chunk.times), Math.max(...chunk.times), end - start, encodeChunk(chunk)]);
    }
    start = end;
  }
  return rows;
}

function chunkEnd({ times, values }: Run, start: number): number {
  const most = Math.min(times.length, start + CHUNK_POINTS);
  let [first, last, size] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 0];
  for (let index = start; index < most; index++) {
    first = Math.min(first, times[index] ?? 0);
    last = Math.max(last, times[index] ?? 0);
    size += sizeOf(values[index] ?? null);
    if (last - first >= CHUNK_MS || size > CHUNK_SIZE) return index;
  }
  return most;
}
