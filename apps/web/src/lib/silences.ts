const GAP_FACTOR = 3;
const NEIGHBOURS = 3;

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) / 2)] ?? 0;
}

/**
 * For each time but the last, whether the wait for the next is much longer than `step` and than the
 * intervals on both sides, since a device may change its pace.
 */
export function silencesAfter(times: number[], step: number): boolean[] {
  const spacings = times.slice(1).map((time, index) => time - (times[index] ?? time));
  return spacings.map((spacing, index) => {
    const before = spacings.slice(Math.max(0, index - NEIGHBOURS), index);
    const after = spacings.slice(index + 1, index + 1 + NEIGHBOURS);
    const usual = Math.max(step, median(before), after.length > 0 ? median(after) : (before.at(-1) ?? 0));
    return spacings.length > 1 && spacing > GAP_FACTOR * usual;
  });
}
