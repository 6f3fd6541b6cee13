import { things } from '../../core/twins/record.ts';
import { placeholders } from '../../storage/contract/database.ts';
import type { Store } from '../../storage/contract/store.ts';
import { decodeChunk, emptyRun, type Run } from './chunk.ts';
import { Harvest } from './harvest.ts';
import { inTimeOrder, type Piece } from './time-order.ts';

const MOST_CHUNKS_PER_READ = 128;
const BYTES_PER_READ = 512 * 1024;

export interface Range {
  readonly from: number;
  readonly to: number;
}

export interface SeriesQuery extends Range {
  readonly thingId: string;
  readonly series: string;
  readonly newestFirst?: boolean;
}

interface Part {
  part: number;
  points: number;
  bytes: number;
  first_at: number;
  last_at: number;
}

/**
 * A series' points in a range, from settled chunks and from what is still in the trail. Each run is
 * sorted by time, and runs do not overlap, however late a point arrived.
 */
export async function* readRuns(data: Store, query: SeriesQuery): AsyncGenerator<Run> {
  const { thingId, series, from, to, newestFirst = false } = query;
  // One statement, so that the mark and the chunks' lengths are of the same moment.
  const rows = await data.database.query<Part & { mark: number }>(
    `SELECT mark, part, coalesce(points, 0) AS points, length(body) AS bytes, first_at, last_at
     FROM (SELECT coalesce(max(seq), 0) AS mark FROM history_marks WHERE thing = ?) AS settled
     LEFT JOIN history ON thing = ? AND series = ? AND last_at >= ? AND first_at <= ?
     ORDER BY ${newestFirst ? 'last_at DESC' : 'first_at'}`,
    [thingId, thingId, series, from, to],
  );
  await data.catchUp?.();
  const harvest = new Harvest({ only: series });
  for await (const [, , changes] of data.segments(things, thingId, { afterSeq: rows[0]?.mark ?? 0 }))
    harvest.add(changes);
  const parts = harvest.startsAfresh ? [] : rows.filter(({ points }) => points > 0);
  const edgeOf = (part: Part | undefined): number | undefined =>
    newestFirst ? part?.last_at : part?.first_at;

  async function* pieces(): AsyncGenerator<Piece> {
    const recent = harvest.runs.get(series);
    if (recent) yield { run: recent, arrival: Number.MAX_SAFE_INTEGER, next: edgeOf(parts[0]) };
    let index = 0;
    for await (const run of readChunks(data, query, parts))
      yield { run, arrival: parts[index]?.part ?? 0, next: edgeOf(parts[++index]) };
  }
  yield* inTimeOrder(pieces(), query, newestFirst);
}

/** A run for each part. Reads start small, since the latest few points are often all that is wanted. */
async function* readChunks(
  data: Store,
  { thingId, series }: SeriesQuery,
  parts: Part[],
): AsyncGenerator<Run> {
  for (let start = 0, most = 2; start < parts.length; most = Math.min(8 * most, MOST_CHUNKS_PER_READ)) {
    let bytes = 0;
    const wanted = parts.slice(start, start + most).filter((part) => {
      bytes += part.bytes;
      return bytes - part.bytes < BYTES_PER_READ;
    });
    start += wanted.length;
    const rows = await data.database.query<{ part: number; body: Uint8Array }>(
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
