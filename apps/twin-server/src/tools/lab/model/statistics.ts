import { compiled, incbet, stdtri } from 'cephes';
import type { Comparison, Figure } from './schemas.ts';

await compiled;

export function meanOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function summarise(values: readonly number[]): Figure {
  const [mean, samples] = [meanOf(values), values.length];
  if (samples < 2) return { mean };
  const standardError = Math.sqrt(meanOf(values.map((value) => (value - mean) ** 2)) / (samples - 1));
  const margin = stdtri(samples - 1, 0.975) * standardError;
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
  // The library's Student distribution takes whole degrees of freedom only; this is its two-sided tail.
  const p = incbet(degreesOfFreedom / 2, 0.5, degreesOfFreedom / (degreesOfFreedom + t * t));
  return { t, degreesOfFreedom, p };
}
