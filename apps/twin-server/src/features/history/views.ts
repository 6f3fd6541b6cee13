import { spreadsheetRows } from '../../base/csv/write.ts';
import type { Json } from '../../base/json/json.ts';
import type { Run } from './chunk.ts';
import type { Bucket, Buckets, Points } from './schemas.ts';
import type { Range } from './series.ts';

type Point = [time: number, value: Json];

const byTime = (a: Point, b: Point): number => a[0] - b[0];

function pointsWithin({ times, values }: Run, { from, to }: Range): Point[] {
  return times
    .map((time, index): Point => [time, values[index] ?? null])
    .filter(([time]) => time >= from && time <= to);
}

export async function latestPoints(
  newestFirst: AsyncIterable<Run>,
  range: Range,
  limit: number,
): Promise<Points> {
  const found: Point[][] = [];
  let count = 0;
  for await (const run of newestFirst) {
    const points = pointsWithin(run, range);
    found.unshift(points);
    count += points.length;
    if (count > limit) break;
  }
  return { points: found.flat().sort(byTime).slice(-limit), truncated: count > limit };
}

class Tally {
  points = 0;
  offsets = 0;
  count = 0;
  faults = 0;
  sum = 0;
  min = Number.POSITIVE_INFINITY;
  max = Number.NEGATIVE_INFINITY;

  add(offset: number, value: Json): void {
    this.points++;
    this.offsets += offset;
    if (value === null) this.faults++;
    if (typeof value === 'object' || typeof value === 'string') return;
    const figure = Number(value);
    this.count++;
    this.sum += figure;
    if (figure < this.min) this.min = figure;
    if (figure > this.max) this.max = figure;
  }

  bucket(from: number): Bucket {
    const { count, faults, min, max } = this;
    const figures = count > 0 ? { min, mean: this.sum / count, max } : { min: null, mean: null, max: null };
    return { at: from + Math.round(this.offsets / this.points), ...figures, count, faults };
  }
}

export async function summarise(
  runs: AsyncIterable<Run>,
  { from, to }: Range,
  steps: number,
): Promise<Buckets> {
  const step = Math.max(1, Math.ceil((to - from + 1) / steps));
  const tallies = Array.from({ length: steps }, () => new Tally());
  for await (const { times, values } of runs) {
    for (let index = 0; index < times.length; index++) {
      const offset = (times[index] ?? 0) - from;
      if (offset >= 0 && offset <= to - from)
        tallies[Math.floor(offset / step)]?.add(offset, values[index] ?? null);
    }
  }
  return {
    from,
    to,
    step,
    buckets: tallies.filter(({ points }) => points > 0).map((tally) => tally.bucket(from)),
  };
}

export async function* csvText(
  runs: AsyncIterable<Run>,
  range: Range,
  series: string,
): AsyncGenerator<string> {
  // The byte-order mark tells Excel that this is UTF-8.
  yield `\uFEFF${spreadsheetRows([['time', series]])}`;
  for await (const run of runs) {
    const points = pointsWithin(run, range).sort(byTime);
    yield spreadsheetRows(points.map(([time, value]) => [new Date(time).toISOString(), value]));
  }
}
