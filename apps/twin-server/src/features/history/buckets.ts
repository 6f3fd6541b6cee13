import type { Json } from '../../base/json/json.ts';
import type { Range } from '../../core/history/schemas.ts';
import { figureOf, type Summary } from '../../core/history/summary.ts';
import type { Run } from './chunk.ts';
import type { Bucket, Buckets, Point } from './schemas.ts';
import { countOrigins } from './sources.ts';

/** The points of one step. */
class Tally {
  points = 0;
  offsets = 0;
  count = 0;
  faults = 0;
  sum = 0;
  min = Number.POSITIVE_INFINITY;
  max = Number.NEGATIVE_INFINITY;
  /** For how long a figure held, and the sum of each figure times its length. */
  heldMs = 0;
  area = 0;
  last: number | null = null;

  add(offset: number, value: Json, figure: number | null): void {
    this.points++;
    this.offsets += offset;
    this.last = figure;
    if (value === null) this.faults++;
    if (figure === null) return;
    this.count++;
    this.sum += figure;
    this.hold(figure, 0);
  }

  addSummary(offset: number, summary: Summary, isHeld: boolean): void {
    const { points, numbers, heldMs, area } = summary;
    this.points += points;
    this.offsets += points * offset;
    this.faults += summary.faults;
    this.last = summary.holds ? summary.last : null;
    if (numbers === 0) return;
    const mean = heldMs > 0 ? area / heldMs : summary.last;
    this.count += numbers;
    this.sum += numbers * mean;
    this.hold(summary.min, 0);
    this.hold(summary.max, 0);
    if (isHeld) this.hold(mean, heldMs);
  }

  hold(figure: number, ms: number): void {
    this.heldMs += ms;
    this.area += figure * ms;
    if (figure < this.min) this.min = figure;
    if (figure > this.max) this.max = figure;
  }

  bucket(from: number): Bucket {
    const { count, faults, min, max, heldMs } = this;
    const mean = heldMs > 0 ? this.area / heldMs : this.sum / count;
    const figures = min <= max ? { min, mean, max } : { min: null, mean: null, max: null };
    return { at: from + Math.round(this.offsets / this.points), ...figures, count, faults };
  }
}

/** For values that hold until the next, as a switch's do. */
export interface Holding {
  /** The last point before the range. */
  readonly before: Point | null;
  /** Nothing is known to hold beyond this time. */
  readonly now: number;
  /** Nor through these, which are in the order of time. */
  readonly gaps?: readonly Range[] | undefined;
}

interface Options {
  readonly holding?: Holding;
  readonly withOrigins?: boolean;
  /** The hours before the first run, whose points are no longer kept. */
  readonly earlier?: readonly Summary[];
}

/** `runs` are in the order of time, and within the range. */
export async function summarise(
  runs: AsyncIterable<Run>,
  { from, to }: Range,
  steps: number,
  { holding, withOrigins, earlier = [] }: Options = {},
): Promise<Buckets> {
  const origins = {
    sealed: 0,
    legacy: 0,
    user: 0,
    connection: 0,
    unknown: 0,
    estimated: 0,
    uncertaintyMs: 0,
  };
  const step = Math.max(1, Math.ceil((to - from + 1) / steps));
  const tallies = Array.from({ length: steps }, () => new Tally());
  let [held, since] = [figureOf(holding?.before?.[1]), 0];
  const fillUntil = (offset: number): void => {
    while (held !== null && since < offset) {
      const index = Math.floor(since / step);
      const end = Math.min(offset, (index + 1) * step);
      tallies[index]?.hold(held, end - since);
      since = end;
    }
    since = Math.max(since, offset);
  };
  const gaps = holding?.gaps?.toReversed() ?? [];
  const holdUntil = (offset: number): void => {
    for (let gap = gaps.at(-1); gap && gap.from - from < offset; gaps.pop(), gap = gaps.at(-1)) {
      fillUntil(gap.from - from);
      since = Math.max(since, gap.to - from);
    }
    fillUntil(offset);
  };
  for (const summary of earlier) {
    const middle = (summary.from + summary.to) / 2 - from;
    if (holding) holdUntil(summary.from - from);
    tallies[Math.floor(middle / step)]?.addSummary(middle, summary, holding !== undefined);
    [held, since] = [summary.holds ? summary.last : null, summary.to - from];
  }
  for await (const { times, values, sources } of runs) {
    if (withOrigins) countOrigins(origins, sources);
    for (let index = 0; index < times.length; index++) {
      const [offset, value] = [(times[index] ?? 0) - from, values[index] ?? null];
      if (holding) holdUntil(offset);
      held = figureOf(value);
      tallies[Math.floor(offset / step)]?.add(offset, value, held);
    }
  }
  const filled = tallies.filter(({ points }) => points > 0);
  const range = { from, to, step, ...(withOrigins && { origins }) };
  if (!holding) return { ...range, buckets: filled.map((tally) => tally.bucket(from)) };

  holdUntil(Math.min(to + 1, holding.now) - from);
  const heldMs = tallies.reduce((sum, tally) => sum + tally.heldMs, 0);
  const mean = heldMs > 0 ? tallies.reduce((sum, { area }) => sum + area, 0) / heldMs : held;
  const buckets = filled.map((tally) => ({ ...tally.bucket(from), last: tally.last }));
  return { ...range, buckets, before: holding.before, mean };
}
