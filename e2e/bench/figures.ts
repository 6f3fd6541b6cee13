export interface Figure {
  readonly name: string;
  readonly value: number;
  readonly unit: string;
  readonly atLeast?: number;
  readonly atMost?: number;
}

/** A benchmark's figures, under the keys that `--json` gives them. */
export interface Figures {
  readonly [key: string]: Figure | Figures;
}

/** `scale` multiplies its usual size. What takes long to set up goes in `folder`, and may be there already. */
export type Benchmark = (scale: number, folder: string) => Promise<Figures>;

const isFigure = (item: Figure | Figures): item is Figure => typeof item.value === 'number';
const rounded = (value: number): number => (value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

export function valuesOf(figures: Figures): object {
  return Object.fromEntries(
    Object.entries(figures).map(([key, item]) => [
      key,
      isFigure(item) ? rounded(item.value) : valuesOf(item),
    ]),
  );
}

function verdict({ value, atLeast, atMost }: Figure): string {
  if (atLeast !== undefined) return `target ≥ ${atLeast}: ${value >= atLeast ? 'met' : 'MISSED'}`;
  if (atMost !== undefined) return `target ≤ ${atMost}: ${value <= atMost ? 'met' : 'MISSED'}`;
  return '';
}

export function linesOf(figures: Figures): string[] {
  return Object.values(figures).flatMap((item) => {
    if (!isFigure(item)) return linesOf(item);
    const value = rounded(item.value).toLocaleString('en').padStart(10);
    return `  ${item.name.padEnd(52)}${value} ${item.unit.padEnd(16)}${verdict(item)}`.trimEnd();
  });
}

export function percentile(samples: readonly number[], fraction: number): number {
  return samples.toSorted((a, b) => a - b)[Math.floor((samples.length - 1) * fraction)] ?? Number.NaN;
}

export function check(condition: boolean, failure: string): void {
  if (!condition) throw new Error(`The figures would be void: ${failure}.`);
}

export function note(text: string): void {
  process.stderr.write(`… ${text}\n`);
}
