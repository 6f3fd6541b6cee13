import type { Comparison, Figure } from './schemas.ts';

/** Stirling's series, after stepping up to where it is accurate. */
function logGamma(x: number): number {
  if (x < 20) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

/** The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22). */
function incompleteBeta(x: number, a: number, b: number): number {
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(1 - x, b, a);
  let tail = 1;
  for (let m = 200; m >= 0; m--) {
    tail = 1 + ((m + 1) * (b - m - 1) * x) / ((a + 2 * m + 1) * (a + 2 * m + 2)) / tail;
    tail = 1 - ((a + m) * (a + b + m) * x) / ((a + 2 * m) * (a + 2 * m + 1)) / tail;
  }
  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b);
  return Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta) / (a * tail);
}

/** The chance that Student's t is at least this far from zero. */
export function twoSidedP(t: number, degreesOfFreedom: number): number {
  return incompleteBeta(degreesOfFreedom / (degreesOfFreedom + t * t), degreesOfFreedom / 2, 0.5);
}

/** The t that 5% of the distribution lies beyond. It is under 13 for any sample. */
export function criticalT(degreesOfFreedom: number): number {
  let [low, high] = [0, 13];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (twoSidedP(middle, degreesOfFreedom) > 0.05) low = middle;
    else high = middle;
  }
  return low;
}

export function meanOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function summarise(values: readonly number[]): Figure {
  const [mean, samples] = [meanOf(values), values.length];
  if (samples < 2) return { mean };
  const standardError = Math.sqrt(meanOf(values.map((value) => (value - mean) ** 2)) / (samples - 1));
  const margin = criticalT(samples - 1) * standardError;
  return { mean, samples, standardError, interval95: [mean - margin, mean + margin] };
}

/** Welch's t-test, which does not assume equal variances. Figures that do not vary have none. */
export function welch(a: Figure, b: Figure): Comparison['welch'] {
  const [varianceA, varianceB] = [(a.standardError ?? 0) ** 2, (b.standardError ?? 0) ** 2];
  const variance = varianceA + varianceB;
  if (!a.samples || !b.samples || variance === 0) return undefined;
  const t = (a.mean - b.mean) / Math.sqrt(variance);
  const degreesOfFreedom =
    variance ** 2 / (varianceA ** 2 / (a.samples - 1) + varianceB ** 2 / (b.samples - 1));
  return { t, degreesOfFreedom, p: twoSidedP(t, degreesOfFreedom) };
}
