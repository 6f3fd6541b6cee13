import type { Bucket, Buckets } from '@twinseal/server/api/history';
import { count, formatNumber } from '../../lib/format.ts';
import { silencesAfter } from '../../lib/silences.ts';

type Figure = number | null;
type Point = Pick<Bucket, 'at' | 'min' | 'mean' | 'max'>;

/** Times, then the maximum, the line and the minimum at each. */
export type Series = [number[], Figure[], Figure[], Figure[]];

/** A switch and a setting hold their value until they change. A measurement is known only when it is taken. */
export type Kind = 'measurement' | 'switch' | 'setting' | 'coordinate';

export const isHeld = (kind: Kind): boolean => kind === 'switch' || kind === 'setting';

const percent = new Intl.NumberFormat(undefined, { style: 'percent', maximumSignificantDigits: 3 });

const flat = (at: number, value: Figure): Point => ({ at, min: value, mean: value, max: value });

/** Breaks the line at each silence. */
function measuredPoints({ buckets, step }: Buckets): Point[] {
  const times = buckets.map(({ at }) => at);
  const isSilence = silencesAfter(times, step);
  return buckets.flatMap((bucket, index) =>
    isSilence[index] ? [bucket, flat(bucket.at + step, null)] : [bucket],
  );
}

function valueBefore({ before }: Buckets): Figure {
  const value = before?.[1];
  return ['number', 'boolean', 'bigint'].includes(typeof value) ? Number(value) : null;
}

/** Steps from the start of the range to the present. Several changes within one bucket show as a band. */
function heldPoints(history: Buckets, now: number): Point[] {
  const { from, to, step, buckets } = history;
  const end = Math.min(to, now);
  const changes = buckets.flatMap(({ at, min, max, count: values, last = null }) => {
    const settled = Math.min(end, at - ((at - from) % step) + step - 1);
    return values > 1 && settled > at
      ? [{ at, min, mean: last, max }, flat(settled, last)]
      : [flat(at, last)];
  });
  const points = [flat(from, valueBefore(history)), ...changes];
  const last = points.at(-1);
  return last && last.at < end ? [...points, flat(end, last.mean)] : points;
}

/** No line runs through a gap, unless that is too short to see. A held value goes on after one that has ended. */
function withGaps(points: Point[], { gaps = [], step, to }: Buckets, held: boolean, now: number): Point[] {
  const visible = gaps.filter((gap) => gap.to - gap.from >= step);
  const breaks = visible.flatMap((gap) => {
    const hasEnded =
      gap.to < Math.min(to, now - step) && !points.some(({ at }) => Math.abs(at - gap.to) < step);
    const value = points.findLast(({ at }) => at <= gap.to)?.mean ?? null;
    const before = points.findLast(({ at }) => at <= gap.from)?.mean ?? null;
    const resumed = hasEnded ? [flat(gap.to, value)] : [];
    return held
      ? [flat(gap.from, before), flat(gap.from + 1, null), ...resumed]
      : [flat((gap.from + gap.to) / 2, null)];
  });
  return [...points, ...breaks].sort((one, other) => one.at - other.at);
}

export function seriesOf(history: Buckets, kind: Kind, now: number): Series {
  const held = isHeld(kind);
  const points = withGaps(held ? heldPoints(history, now) : measuredPoints(history), history, held, now);
  return [
    points.map(({ at }) => at),
    points.map(({ max }) => max),
    points.map(({ mean }) => mean),
    points.map(({ min }) => min),
  ];
}

function meanOf({ buckets }: Buckets): number {
  const total = (of: (bucket: Bucket) => number): number =>
    buckets.reduce((sum, bucket) => sum + of(bucket), 0);
  return total((bucket) => (bucket.mean ?? 0) * bucket.count) / total((bucket) => bucket.count);
}

/** Formats a value of a chart whose values lie within `spread` of each other. */
export function formatFigure(value: number, kind: Kind, spread: number): string {
  if (kind === 'switch') return value ? 'On' : 'Off';
  return kind === 'coordinate' ? value.toFixed(5) : formatNumber(value, spread);
}

function figuresOf(history: Buckets, kind: Kind): string[] {
  const extremes = history.buckets.flatMap(({ min, max }) => [min, max]);
  const known = [valueBefore(history), ...extremes].filter((value) => value !== null);
  const mean = isHeld(kind) ? history.mean : meanOf(history);
  if (known.length === 0 || typeof mean !== 'number') return ['no values in this range'];
  const [min, max] = [Math.min(...known), Math.max(...known)];
  if (isHeld(kind) && min === max) return [`${formatFigure(min, kind, 0)}, with no change`];
  if (kind === 'switch') return [`On ${percent.format(mean)} of the time`];
  return Object.entries({ min, mean, max }).map(
    ([name, value]) => `${name} ${formatFigure(value, kind, max - min)}`,
  );
}

/** The whole range in a line of words. */
export function summaryOf(history: Buckets, kind: Kind): string {
  const faults = history.buckets.reduce((sum, bucket) => sum + bucket.faults, 0);
  return [...figuresOf(history, kind), ...(faults > 0 ? [count(faults, 'sensor fault')] : [])].join(' · ');
}
