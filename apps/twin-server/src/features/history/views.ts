import { spreadsheetRows } from '../../base/csv/write.ts';
import type { Json } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { figureOf } from './buckets.ts';
import type { Run } from './chunk.ts';
import { type Buckets, MAX_POINTS_BYTES, type Point, type Points } from './schemas.ts';

/** A point's time and punctuation, and a number at its longest. */
const POINT_BYTES = 17;
const NUMBER_BYTES = 24;
/** The byte-order mark tells Excel that this is UTF-8. */
const BOM = '\uFEFF';

function bytesOf(value: Json): number {
  return POINT_BYTES + (typeof value === 'number' ? NUMBER_BYTES : Buffer.byteLength(stringifyJson(value)));
}

export async function latestPoints(newestFirst: AsyncIterable<Run>, limit: number): Promise<Points> {
  const points: Point[] = [];
  let bytes = 0;
  for await (const { times, values } of newestFirst) {
    for (let index = times.length - 1; index >= 0; index--) {
      const value = values[index] ?? null;
      bytes += bytesOf(value);
      if (points.length === limit || bytes > MAX_POINTS_BYTES)
        return { points: points.reverse(), truncated: true };
      points.push([times[index] ?? 0, value]);
    }
  }
  return { points: points.reverse(), truncated: false };
}

const ROWS_AT_ONCE = 256;
const isoOf = (time: number): string => new Date(time).toISOString();

export async function* pointsAsCsv(runs: AsyncIterable<Run>, series: string): AsyncGenerator<string> {
  yield BOM + spreadsheetRows([['time', series]]);
  for await (const { times, values } of runs) {
    for (let start = 0; start < times.length; start += ROWS_AT_ONCE) {
      const some = times.slice(start, start + ROWS_AT_ONCE);
      yield spreadsheetRows(some.map((time, index) => [isoOf(time), values[start + index] ?? null]));
    }
  }
}

/** A row for each step, at the time of its start. A value that holds also fills the steps without a point. */
export function bucketsAsCsv({ from, to, step, buckets, before }: Buckets, now: number): string {
  const byStep = new Map(buckets.map((bucket) => [Math.floor((bucket.at - from) / step), bucket]));
  const rows: Json[][] = [['time', 'min', 'mean', 'max']];
  let held = figureOf(before?.[1]);
  for (let index = 0, start = from; start <= to; index++, start += step) {
    const bucket = byStep.get(index);
    if (bucket) rows.push([isoOf(start), bucket.min, bucket.mean, bucket.max]);
    else if (held !== null && start <= now) rows.push([isoOf(start), held, held, held]);
    held = bucket ? (bucket.last ?? null) : held;
  }
  return BOM + spreadsheetRows(rows);
}
