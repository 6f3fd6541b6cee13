import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  type Database,
  forRows,
  placeholders,
  type SqlValue,
  type Statement,
} from '../../storage/contract/database.ts';
import { decodeChunk, emptyRun, encodeChunk, joined, type Run, sliceOf } from './chunk.ts';
import { type Harvest, sizeOf } from './harvest.ts';
import { insertIncidents } from './incidents.ts';
import { summaryRows, upsertSummaries, type Week } from './summarise.ts';

const CHUNK_POINTS = 1024;
const CHUNK_SIZE = 64 * 1024;
/** Retention removes whole chunks, so none may cover too long a time. */
const CHUNK_MS = 7 * 24 * 3_600_000;
const SERIES_PER_READ = 64;
const SERIES_PER_TURN = 100;

const UPSERT_CHUNKS = `INSERT INTO history (thing, series, part, first_at, last_at, points, body) VALUES ?rows
  ON CONFLICT (thing, series, part) DO UPDATE
  SET first_at = excluded.first_at, last_at = excluded.last_at, points = excluded.points, body = excluded.body`;

/** A thing keeps the series with the most points, so names that come and go push out only each other. */
const EXCESS_SERIES = `SELECT series FROM history WHERE thing = ? GROUP BY series
  ORDER BY sum(points) DESC, max(last_at) DESC LIMIT 1000000000 OFFSET ?`;

interface LastChunk {
  part: number;
  body: Uint8Array;
}

/** Statements that add what was harvested, by thing, to the chunks, summaries and incidents of history. */
export async function appendHarvests(
  database: Database,
  harvests: ReadonlyMap<string, Harvest>,
  { maxSeries, phases = [0] }: { readonly maxSeries: number; readonly phases?: readonly number[] },
): Promise<Statement[]> {
  const lastChunks = await lastRowsOf<LastChunk>(database, 'history', 'part', harvests);
  const lastWeeks = await lastRowsOf<Week>(database, 'history_summaries', 'week', harvests);
  const [chunks, summaries]: [SqlValue[][], SqlValue[][]] = [[], []];
  const [before, after]: [Statement[], Statement[]] = [[], []];
  let done = 0;
  for (const [thingId, { runs, startsAfresh }] of harvests) {
    for (const table of startsAfresh ? ['history', 'history_summaries', 'history_incidents'] : [])
      before.push({ sql: `DELETE FROM ${table} WHERE thing = ?`, params: [thingId] });
    let hasNewSeries = false;
    for (const [series, run] of runs) {
      const [last, lastWeek] = [
        lastChunks.get(`${thingId}/${series}`),
        lastWeeks.get(`${thingId}/${series}`),
      ];
      hasNewSeries ||= last === undefined;
      for (const row of chunkRows(run, last)) chunks.push([thingId, series, ...row]);
      // Points from before there were summaries get theirs all at once, and these with them.
      if (lastWeek || !last)
        summaries.push(...(await summaryRows(database, { thingId, series }, run, lastWeek, phases)));
      if (++done % SERIES_PER_TURN === 0) await nextTurn();
    }
    for (const table of hasNewSeries ? ['history_summaries', 'history'] : []) {
      const sql = `DELETE FROM ${table} WHERE thing = ? AND series IN (${EXCESS_SERIES})`;
      after.push({ sql, params: [thingId, thingId, maxSeries] });
    }
  }
  return [
    ...before,
    ...forRows(UPSERT_CHUNKS, chunks),
    ...upsertSummaries(summaries),
    ...insertIncidents(harvests),
    ...after,
  ];
}

/** By `thing/series`, for the harvested series that go on from what is stored. */
async function lastRowsOf<Row>(
  database: Database,
  table: string,
  number: string,
  harvests: ReadonlyMap<string, Harvest>,
): Promise<Map<string, Row>> {
  const thingIds = [...harvests.keys()];
  const names = [...new Set([...harvests.values()].flatMap(({ runs }) => [...runs.keys()]))];
  const found = new Map<string, Row>();
  while (names.length > 0) {
    const some = names.splice(0, SERIES_PER_READ);
    const rows = await database.query<Row & { thing: string; series: string }>(
      `SELECT thing, series, ${number}, body FROM (
         SELECT thing, series, max(${number}) AS ${number} FROM ${table}
         WHERE thing IN ${placeholders(thingIds.length)} AND series IN ${placeholders(some.length)}
         GROUP BY thing, series
       ) AS latest JOIN ${table} USING (thing, series, ${number})`,
      [...thingIds, ...some],
    );
    for (const row of rows) {
      const harvest = harvests.get(row.thing);
      if (harvest?.runs.has(row.series) && !harvest.startsAfresh)
        found.set(`${row.thing}/${row.series}`, row);
    }
  }
  return found;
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
