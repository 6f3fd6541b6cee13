import type { Range } from '../../core/history/schemas.ts';
import { things } from '../../core/twins/record.ts';
import { type Database, placeholders } from '../../storage/contract/database.ts';
import type { Store } from '../../storage/contract/store.ts';
import { decodeChunk, emptyRun, type Run, sliceOf } from './chunk.ts';
import { Harvest } from './harvest.ts';
import { MARK } from './mark.ts';
import { inTimeOrder, type Piece } from './time-order.ts';

const MOST_CHUNKS_PER_READ = 128;
const BYTES_PER_READ = 512 * 1024;

/** A series as the tables name it. */
export interface SeriesKey {
  readonly thingId: string;
  readonly series: string;
}

export interface RunQuery extends SeriesKey, Range {
  readonly newestFirst?: boolean;
}

interface Part {
  part: number;
  points: number;
  bytes: number;
  first_at: number;
  last_at: number;
}

/** What a thing's trail holds of one series beyond a mark. */
export interface Unsettled {
  readonly mark: number;
  readonly harvest: Harvest;
}

export async function readUnsettled(
  data: Store,
  { thingId, series }: SeriesKey,
  mark: number,
): Promise<Unsettled> {
  await data.catchUp?.();
  const harvest = new Harvest({ only: series });
  for await (const [, , changes] of data.segments(things, thingId, { afterSeq: mark })) harvest.add(changes);
  return { mark, harvest };
}

/**
 * A series' points in a range, from settled chunks and from what is still in the trail. Each run is
 * sorted by time, and runs do not overlap, however late a point arrived.
 */
export async function* readRuns(data: Store, query: RunQuery, known?: Unsettled): AsyncGenerator<Run> {
  const { mark, parts } = await listParts(data.database, query);
  const { harvest } = known?.mark === mark ? known : await readUnsettled(data, query, mark);
  yield* runsOf(data.database, query, harvest.startsAfresh ? [] : parts, harvest.runs.get(query.series));
}

export async function listParts(
  database: Database,
  { thingId, series, from, to, newestFirst }: RunQuery,
): Promise<{ mark: number; parts: Part[] }> {
  const rows = await database.query<Part & { mark: number }>(
    `SELECT mark, part, coalesce(points, 0) AS points, length(body) AS bytes, first_at, last_at FROM ${MARK}
     LEFT JOIN history ON thing = ? AND series = ? AND last_at >= ? AND first_at <= ?
     ORDER BY ${newestFirst ? 'last_at DESC' : 'first_at'}`,
    [thingId, thingId, series, from, to],
  );
  return { mark: rows[0]?.mark ?? 0, parts: rows.filter(({ points }) => points > 0) };
}

/** The points of these parts, and of `recent`, which arrived after them. */
export function runsOf(
  database: Database,
  query: RunQuery,
  parts: Part[],
  recent?: Run,
): AsyncGenerator<Run> {
  const { newestFirst = false } = query;
  const edgeOf = (part: Part | undefined): number | undefined =>
    newestFirst ? part?.last_at : part?.first_at;

  async function* pieces(): AsyncGenerator<Piece> {
    // A copy, since the points are taken out of a piece.
    const run = recent && sliceOf(recent, 0, recent.times.length);
    if (run) yield { run, arrival: Number.MAX_SAFE_INTEGER, next: edgeOf(parts[0]) };
    let index = 0;
    for await (const run of readChunks(database, query, parts))
      yield { run, arrival: parts[index]?.part ?? 0, next: edgeOf(parts[++index]) };
  }
  return inTimeOrder(pieces(), query, newestFirst);
}

/** A run for each part. Reads start small, since the latest few points are often all that is wanted. */
async function* readChunks(
  database: Database,
  { thingId, series }: SeriesKey,
  parts: Part[],
): AsyncGenerator<Run> {
  for (let start = 0, most = 2; start < parts.length; most = Math.min(8 * most, MOST_CHUNKS_PER_READ)) {
    let bytes = 0;
    const wanted = parts.slice(start, start + most).filter((part) => {
      bytes += part.bytes;
      return bytes - part.bytes < BYTES_PER_READ;
    });
    start += wanted.length;
    const rows = await database.query<{ part: number; body: Uint8Array }>(
      `SELECT part, body FROM history WHERE thing = ? AND series = ? AND part IN ${placeholders(wanted.length)}`,
      [thingId, series, ...wanted.map(({ part }) => part)],
    );
    const bodies = new Map(rows.map(({ part, body }) => [part, body]));
    for (const { part, points } of wanted) {
      const body = bodies.get(part);
      const run = body ? decodeChunk(body) : emptyRun();
      // A chunk may have been topped up meanwhile, with points that we already have from the trail.
      for (const list of Object.values(run)) list.splice(points);
      yield run;
    }
  }
}
