import type { Buckets } from '@twinseal/server/api/history';

type Values = (number | null)[];

/** Times, then the maximum, mean and minimum at each. */
export type Series = [number[], Values, Values, Values];

const GAP_FACTOR = 3;

/**
 * The buckets as columns, with a null wherever the device was silent for much longer than usual.
 * A `held` value is reported only when it changes, so its silences are no gaps.
 */
export function seriesOf({ buckets, step }: Buckets, held: boolean): Series {
  const spacings = buckets.slice(1).map(({ at }, index) => at - (buckets[index]?.at ?? at));
  const usual = spacings.toSorted((a, b) => a - b)[Math.floor((spacings.length - 1) / 2)] ?? step;
  const longest = GAP_FACTOR * Math.max(step, usual);
  const points = buckets.flatMap((bucket, index) => {
    const silent = !held && (spacings[index] ?? 0) > longest;
    return silent ? [bucket, { at: bucket.at + step, min: null, mean: null, max: null }] : [bucket];
  });
  return [
    points.map(({ at }) => at),
    points.map(({ max }) => max),
    points.map(({ mean }) => mean),
    points.map(({ min }) => min),
  ];
}

/** The lowest, mean and highest value of the whole range. Undefined when it holds no number. */
export function summaryOf({ buckets }: Buckets): { min: number; mean: number; max: number } | undefined {
  const counted = buckets.filter(({ mean }) => mean !== null);
  if (counted.length === 0) return undefined;
  const total = (of: (bucket: Buckets['buckets'][number]) => number): number =>
    counted.reduce((sum, bucket) => sum + of(bucket), 0);
  return {
    min: Math.min(...counted.map(({ min }) => min ?? Infinity)),
    mean: total(({ mean, count }) => (mean ?? 0) * count) / total(({ count }) => count),
    max: Math.max(...counted.map(({ max }) => max ?? -Infinity)),
  };
}
