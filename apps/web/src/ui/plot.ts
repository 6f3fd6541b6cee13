// What every chart over time has in common.
import type Plot from 'uplot';

export const COLORS = {
  light: { line: '#0f6e6e', band: '#0f6e6e26', grid: '#ece9e0', text: '#5f625b' },
  dark: { line: '#66c6c0', band: '#66c6c030', grid: '#213033', text: '#9aaaa8' },
};

export function timeLabels(
  _plot: Plot,
  times: number[],
  _axis: number,
  _space: number,
  step: number,
): string[] {
  const clock = {
    hour: '2-digit',
    minute: '2-digit',
    second: step < 60_000 ? '2-digit' : undefined,
  } as const;
  const isMidnight = (time: number): boolean => new Date(time).setHours(0, 0, 0, 0) === time;
  return times.map((time) =>
    new Date(time).toLocaleString(undefined, isMidnight(time) ? { month: 'short', day: 'numeric' } : clock),
  );
}

/** The indexes of points between two gaps, which a line alone would not show. */
export function lonePoints({ data }: Plot, index: number): number[] {
  const values = Array.from(data[index] ?? []);
  const isGap = (at: number): boolean => typeof values[at] !== 'number';
  return [...values.keys()].filter((at) => !isGap(at) && isGap(at - 1) && isGap(at + 1));
}

/** uPlot would put a line that never moves on an axis from 0 to 100. */
export function valueRange(_plot: Plot, min: number | null, max: number | null): Plot.Range.MinMax {
  if (min === null || max === null) return [null, null];
  const margin = (max - min) / 10 || Math.abs(min) / 100 || 1;
  return [min - margin, max + margin];
}

/** Wide enough for the longest label. */
export function axisWidth(_plot: Plot, labels: string[] | null): number {
  return Math.max(44, ...(labels ?? []).map(({ length }) => 14 + 6.5 * length));
}
