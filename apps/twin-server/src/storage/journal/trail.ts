import type { Collection, Committed, TrailQuery } from '../contract/collection.ts';
import type { Database } from '../contract/database.ts';
import type { Replica } from './replica.ts';
import { decodeSegment, replaySegment, type Segment, spanSegment } from './segment.ts';

const SEGMENTS_PER_READ = 16;

export interface SegmentQuery extends TrailQuery {
  /** Only segments of generations that ended after this journal entry. */
  readonly afterSeq?: number;
}

/** A record's trail: the checkpointed segments, and those still in memory. */
export async function* readSegments<Value, Change>(
  database: Database,
  replica: Replica,
  collection: Collection<Value, Change>,
  key: string,
  { from = 0, to = Number.MAX_SAFE_INTEGER, newestFirst = false, afterSeq = 0 }: SegmentQuery,
): AsyncGenerator<Segment<Value, Change>> {
  const shelf = replica.shelves.named(collection.name);
  const recent = [...replica.closed, replica.open].flatMap(({ seq, spans }) => {
    const span = seq > afterSeq ? spans.get(shelf)?.get(key) : undefined;
    return span ? [{ seq, span }] : [];
  });
  // A checkpoint may save those spans while we read, so the rows stop short of them.
  let [low, high] = [afterSeq, Math.min(recent[0]?.seq ?? Number.POSITIVE_INFINITY, replica.head + 1)];

  if (newestFirst) for (const { span } of recent.toReversed()) yield spanSegment(span);
  for (let more = true; more; ) {
    const rows = await database.query<{ seq: number; body: Uint8Array }>(
      `SELECT seq, body FROM trails WHERE collection = ? AND key = ? AND seq > ? AND seq < ?
       AND last_at >= ? AND first_at <= ? ORDER BY seq ${newestFirst ? 'DESC' : 'ASC'} LIMIT ${SEGMENTS_PER_READ}`,
      [
        collection.name,
        key,
        low,
        high,
        Math.floor(Math.max(from, 0)),
        Math.ceil(Math.min(to, Number.MAX_SAFE_INTEGER)),
      ],
    );
    for (const { seq, body } of rows) {
      yield decodeSegment(body);
      if (newestFirst) high = seq;
      else low = seq;
    }
    more = rows.length === SEGMENTS_PER_READ;
  }
  if (!newestFirst) for (const { span } of recent) yield spanSegment(span);
}

export async function* replayTrail<Value, Change>(
  segments: AsyncIterable<Segment<Value, Change>>,
  collection: Collection<Value, Change>,
  key: string,
  { from = 0, to = Number.MAX_SAFE_INTEGER, newestFirst = false }: TrailQuery,
): AsyncGenerator<Committed<Value, Change>> {
  for await (const segment of segments) {
    const changes = replaySegment(collection, key, segment).filter(({ at }) => at >= from && at <= to);
    yield* newestFirst ? changes.reverse() : changes;
  }
}
