const MAX_RUNS = 200;
/** Runs that lie this close are one run. */
const JOIN_MS = 2000;

/** A server ran for `length` ms, by its monotonic clock, from the time `start`. */
export type Run = readonly [start: number, length: number];

/** Oldest first. Over the limit, the two nearest runs become one, which can only make data seem younger. */
export function withRun(runs: readonly Run[], run: Run): Run[] {
  const all = [...runs, run];
  const gaps = runs.map(([start, length], index) => Math.abs((all[index + 1]?.[0] ?? 0) - start - length));
  const smallest = Math.min(...gaps);
  if (smallest > JOIN_MS && all.length <= MAX_RUNS) return all;
  const index = gaps.indexOf(smallest);
  const [first = run, second = run] = all.slice(index);
  return all.toSpliced(index, 2, [Math.min(first[0], second[0] - first[1]), first[1] + second[1]]);
}

/** What bears a time before this has been kept for `ageMs`, whatever the clock said meanwhile. */
export function horizonOf(runs: readonly Run[], ageMs: number, now: number): number {
  let [horizon, left] = [now - ageMs, ageMs];
  for (const [start, length] of runs.toReversed()) {
    if (left <= length) return Math.min(horizon, start + length - left);
    horizon = Math.min(horizon, start);
    left -= length;
  }
  return Math.min(horizon, (runs[0]?.[0] ?? 0) - left);
}
