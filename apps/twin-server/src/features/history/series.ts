import { things } from '../../core/twins/record.ts';
import { placeholders } from '../../storage/contract/database.ts';
import type { Store } from '../../storage/contract/store.ts';
import { decodeChunk, type Run } from './chunk.ts';
import { Harvest } from './harvest.ts';

const CHUNKS_PER_READ = 100;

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
}

/** The runs that may hold a series' points in a range: settled chunks, and what is still in the trail. */
export async function* readRuns(data: Store, query: SeriesQuery): AsyncGenerator<Run> {
  const { thingId, series, from, to, newestFirst } = query;
  // One statement, so that the mark and the chunks' lengths are of the same moment.
  const rows = await data.database.query<Part & { mark: number }>(
    `SELECT mark, coalesce(part, 0) AS part, coalesce(points, 0) AS points
     FROM (SELECT coalesce(max(seq), 0) AS mark FROM history_marks WHERE thing = ?) AS settled
     LEFT JOIN history ON thing = ? AND series = ? AND last_at >= ? AND first_at <= ? ORDER BY part`,
    [thingId, thingId, series, from, to],
  );
  await data.catchUp?.();
  const harvest = new Harvest(series);
  for await (const [, , changes] of data.segments(things, thingId, { afterSeq: rows[0]?.mark }))
    harvest.add(changes);
  const recent = harvest.runs.values();
  const parts = harvest.startsAfresh ? [] : rows.filter(({ points }) => points > 0);

  if (newestFirst) yield* recent;
  yield* readChunks(data, query, newestFirst ? parts.reverse() : parts);
  if (!newestFirst) yield* recent;
}

async function* readChunks(
  data: Store,
  { thingId, series }: SeriesQuery,
  parts: Part[],
): AsyncGenerator<Run> {
  for (let start = 0; start < parts.length; start += CHUNKS_PER_READ) {
    const wanted = parts.slice(start, start + CHUNKS_PER_READ);
    const rows = await data.database.query<{ part: number; body: Uint8Array }>(
      `SELECT part, body FROM history WHERE thing = ? AND series = ? AND part IN ${placeholders(wanted.length)}`,
      [thingId, series, ...wanted.map(({ part }) => part)],
    );
    const bodies = new Map(rows.map(({ part, body }) => [part, body]));
    for (const { part, points } of wanted) {
      const body = bodies.get(part);
      if (!body) continue;
      const run = decodeChunk(body);
      // A chunk may have been topped up meanwhile, with points that we already have from the trail.
      run.times.splice(points);
      run.values.splice(points);
      yield run;
    }
  }
}
