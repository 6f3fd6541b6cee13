import type { FigureName, Range } from './schemas.ts';
import { extend, riseOf, type Summary } from './summary.ts';

const HOUR_MS = 3_600_000;

/** An entry for each step. A figure is null where no value is known. */
export type Columns = Record<FigureName, (number | null)[]> & Record<'points' | 'origins', number[]>;

/** Without the noise that sums of binary fractions leave. */
const rounded = (value: number): number => Number(value.toPrecision(14));

class Tally {
  points = 0;
  origins = 0;
  heldMs = 0;
  area = 0;
  increase = 0;
  min = Number.POSITIVE_INFINITY;
  max = Number.NEGATIVE_INFINITY;
  last: number | null = null;

  add({ heldMs, area, min, max, last }: Pick<Summary, 'heldMs' | 'area' | 'min' | 'max' | 'last'>): void {
    this.heldMs += heldMs;
    this.area += area;
    this.min = Math.min(this.min, min);
    this.max = Math.max(this.max, max);
    this.last = last;
  }

  get mean(): number | null {
    return this.heldMs > 0 && this.min < this.max ? rounded(this.area / this.heldMs) : this.last;
  }
}

/**
 * The figures of one series in each step. A value counts for as long as it held: until the next point,
 * or until a gap begins. Summaries cannot tell where within an hour a gap lay, so a value always holds
 * over less than an hour, or less than a step if that is shorter.
 */
export class Figures {
  /** Set once a summary had to be counted in one step, though it reaches into another. */
  isApproximate = false;
  readonly #edges: readonly number[];
  readonly #bridgedMs: number;
  /** Joined wherever no step and no gap can come between them. Step -1 is all before the first. */
  readonly #stretches: { readonly step: number; readonly summary: Summary }[] = [];
  #step = -1;

  /** `edges` has the start of each step, and the end of the last. */
  constructor(edges: readonly number[], stepMs: number) {
    this.#edges = edges;
    this.#bridgedMs = Math.min(stepMs, HOUR_MS);
  }

  /** In the order of time. What lies outside the steps tells what held at their ends. */
  add(summary: Summary): void {
    const { from, to } = summary;
    while ((from + to) / 2 >= this.#edge(this.#step + 1)) this.#step++;
    const step = this.#step;
    if (from < this.#edge(step) || to >= this.#edge(step + 1)) this.isApproximate = true;
    const open = this.#stretches.at(-1);
    const isOutside = step < 0 || step === this.#edges.length - 1;
    if (open?.step === step && (isOutside || from - open.summary.to < this.#bridgedMs))
      extend(open.summary, summary);
    else this.#stretches.push({ step, summary: { ...summary } });
  }

  /** `gaps` are in the order of time. Nothing is known to hold beyond `now`. */
  columns(gaps: readonly Range[], now: number): Columns {
    const tallies = this.#edges.slice(1).map(() => new Tally());
    const hold = this.#holder(tallies, gaps);
    let [previous, lastFigure]: [Summary | undefined, number] = [undefined, Number.NaN];
    for (const { step, summary } of this.#stretches) {
      if (previous?.holds) hold(lastFigure, previous.to, summary.from);
      previous = summary;
      const tally = tallies[step];
      if (tally) {
        tally.points += summary.points;
        tally.origins |= summary.origins;
        tally.increase += riseOf(lastFigure, summary.first) + summary.increase;
      }
      if (summary.numbers === 0) continue;
      tally?.add(summary);
      lastFigure = summary.last;
    }
    if (previous?.holds) hold(lastFigure, previous.to, now);
    const column = (of: (tally: Tally) => number | null): (number | null)[] =>
      tallies.map((tally) => (tally.last === null ? null : of(tally)));
    return {
      min: column(({ min }) => min),
      mean: column(({ mean }) => mean),
      max: column(({ max }) => max),
      last: column(({ last }) => last),
      increase: column(({ increase }) => rounded(increase)),
      points: tallies.map(({ points }) => points),
      origins: tallies.map(({ origins }) => origins),
    };
  }

  #edge(index: number): number {
    return this.#edges[index] ?? (index < 0 ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY);
  }

  /** Gives the function that counts a value from one time to another. Its calls go forward in time. */
  #holder(tallies: Tally[], gaps: readonly Range[]): (value: number, from: number, to: number) => void {
    let [step, nextGap] = [0, 0];
    const fill = (value: number, from: number, to: number): void => {
      for (let start = Math.max(from, this.#edge(0)); start < to && step < tallies.length; ) {
        const end = Math.min(to, this.#edge(step + 1));
        const heldMs = end - start;
        if (heldMs > 0)
          tallies[step]?.add({ heldMs, area: value * heldMs, min: value, max: value, last: value });
        if (end < to) step++;
        start = Math.max(start, end);
      }
    };
    return (value, from, to) => {
      let start = from;
      for (
        let gap = gaps[nextGap];
        gap && gap.from < to && to - from >= this.#bridgedMs;
        gap = gaps[++nextGap]
      ) {
        fill(value, start, gap.from);
        start = Math.max(start, gap.to);
        if (gap.to > to) break;
      }
      fill(value, start, to);
    };
  }
}
