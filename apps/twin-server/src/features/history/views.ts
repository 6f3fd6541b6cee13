import { BOM, spreadsheetRows } from '../../base/csv/write.ts';
import type { Json } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { ORIGIN_COLUMNS, originCells } from '../../core/history/origin-cells.ts';
import type { Gap, PointOrigin } from '../../core/history/schemas.ts';
import { figureOf } from '../../core/history/summary.ts';
import { type Run, sliceOf } from './chunk.ts';
import { type Buckets, MAX_POINTS_BYTES, type Point, type Points } from './schemas.ts';
import { originOf } from './sources.ts';

/** A point's time and punctuation, and a number at its longest. */
const POINT_BYTES = 17;
const NUMBER_BYTES = 24;
const ORIGIN_BYTES = 36;

function bytesOf(value: Json): number {
  return POINT_BYTES + (typeof value === 'number' ? NUMBER_BYTES : Buffer.byteLength(stringifyJson(value)));
}

export async function latestPoints(
  newestFirst: AsyncIterable<Run>,
  limit: number,
  withOrigins = false,
): Promise<Points> {
  const points: Point[] = [];
  const origins: PointOrigin[] = [];
  const answer = (truncated: boolean): Points => ({
    points: points.reverse(),
    ...(withOrigins && { origins: origins.reverse() }),
    truncated,
  });
  let bytes = 0;
  for await (const { times, values, sources } of newestFirst) {
    for (let index = times.length - 1; index >= 0; index--) {
      const [value = null, source = ''] = [values[index], sources[index]];
      bytes += bytesOf(value) + (withOrigins ? ORIGIN_BYTES + source.length : 0);
      if (points.length === limit || bytes > MAX_POINTS_BYTES) return answer(true);
      points.push([times[index] ?? 0, value]);
      if (withOrigins) origins.push(originOf(source));
    }
  }
  return answer(false);
}

const ROWS_AT_ONCE = 256;
const GAP_COLUMNS = ['gap', 'gap ends', 'readings in gap'];
const isoOf = (time: number): string => new Date(time).toISOString();

/** With `gaps`, each has a row of its own at the time that it begins. */
export async function* pointsAsCsv(
  runs: AsyncIterable<Run>,
  series: string,
  withOrigins = false,
  gaps?: readonly Gap[],
): AsyncGenerator<string> {
  const pointColumns = [series, ...(withOrigins ? ORIGIN_COLUMNS : [])];
  const noGap = gaps ? GAP_COLUMNS.map(() => null) : [];
  const waiting = gaps?.toReversed() ?? [];
  const gapsBefore = (time: number): Json[][] => {
    const rows: Json[][] = [];
    for (let gap = waiting.at(-1); gap && gap.from < time; waiting.pop(), gap = waiting.at(-1))
      rows.push([
        isoOf(gap.from),
        ...pointColumns.map(() => null),
        gap.cause,
        isoOf(gap.to),
        gap.readings ?? null,
      ]);
    return rows;
  };
  yield BOM + spreadsheetRows([['time', ...pointColumns, ...(gaps ? GAP_COLUMNS : [])]]);
  for await (const run of runs) {
    for (let start = 0; start < run.times.length; start += ROWS_AT_ONCE) {
      const { times, values, sources } = sliceOf(run, start, start + ROWS_AT_ONCE);
      yield spreadsheetRows(
        times.flatMap((time, index) => [
          ...gapsBefore(time),
          [
            isoOf(time),
            values[index] ?? null,
            ...(withOrigins ? originCells(originOf(sources[index])) : []),
            ...noGap,
          ],
        ]),
      );
    }
  }
  yield spreadsheetRows(gapsBefore(Number.POSITIVE_INFINITY));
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
