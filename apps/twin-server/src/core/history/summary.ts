import { ORIGIN_MARKS, type OriginMark, type PointOrigin } from './schemas.ts';

/**
 * Points of one series that follow each other, from the time of the first to that of the last. It says
 * nothing of what lies before or after, so a late point or a new gap elsewhere leaves it true.
 */
export interface Summary {
  from: number;
  to: number;
  points: number;
  /** Of the points: those with a figure, and those that are null. The rest are text or arrays. */
  numbers: number;
  faults: number;
  /** The longest time from one point to the next. */
  longestMs: number;
  /** A bit for each of `ORIGIN_MARKS`. */
  origins: number;
  /** The last point has a figure, which holds until the next point. */
  holds: boolean;
  /** For how long a figure held, and the sum of each figure times its length. */
  heldMs: number;
  area: number;
  /** These four are NaN if there is no figure. */
  first: number;
  last: number;
  min: number;
  max: number;
  increase: number;
}

/** Booleans count as 0 and 1. */
export function figureOf(value: unknown): number | null {
  if (typeof value === 'number') return value;
  return typeof value === 'boolean' || typeof value === 'bigint' ? Number(value) : null;
}

/** A counter that falls by over a tenth has started again from zero. A smaller fall corrects its last value. */
export function riseOf(before: number, after: number): number {
  if (Number.isNaN(before) || Number.isNaN(after)) return 0;
  return before - after <= Math.abs(before) / 10 ? after - before : after;
}

export function summaryOfPoint(time: number, value: unknown, origins: number): Summary {
  const figure = figureOf(value) ?? Number.NaN;
  const holds = !Number.isNaN(figure);
  return {
    from: time,
    to: time,
    points: 1,
    numbers: holds ? 1 : 0,
    faults: value === null ? 1 : 0,
    longestMs: 0,
    origins,
    holds,
    heldMs: 0,
    area: 0,
    first: figure,
    last: figure,
    min: figure,
    max: figure,
    increase: 0,
  };
}

/** Adds the points that come next. */
export function extend(summary: Summary, next: Summary): void {
  const between = next.from - summary.to;
  const heldMs = summary.holds ? between : 0;
  summary.area += next.area + (summary.holds ? summary.last * heldMs : 0);
  summary.heldMs += next.heldMs + heldMs;
  summary.increase += next.increase + riseOf(summary.last, next.first);
  summary.longestMs = Math.max(summary.longestMs, between, next.longestMs);
  summary.to = next.to;
  summary.holds = next.holds;
  if (summary.numbers === 0) summary.first = next.first;
  if (next.numbers > 0) summary.last = next.last;
  include(summary, next);
}

/** Takes in what does not depend on the order of the points. */
export function include(summary: Summary, other: Summary): void {
  if (summary.numbers === 0 || other.min < summary.min) summary.min = other.min;
  if (summary.numbers === 0 || other.max > summary.max) summary.max = other.max;
  summary.points += other.points;
  summary.numbers += other.numbers;
  summary.faults += other.faults;
  summary.origins |= other.origins;
}

const bitOf = (mark: OriginMark): number => 1 << ORIGIN_MARKS.indexOf(mark);

export function originBits({ kind, uncertaintyMs }: PointOrigin): number {
  return bitOf(kind) | (uncertaintyMs === undefined ? 0 : bitOf('estimated'));
}

export function originMarks(bits: number): OriginMark[] {
  return ORIGIN_MARKS.filter((mark) => bits & bitOf(mark));
}
