import type { PointOrigin } from '../../core/history/schemas.ts';
import { originBits, type Summary, summaryOfPoint } from '../../core/history/summary.ts';
import type { Provenance } from '../../core/twins/schemas.ts';
import type { OriginCounts } from './schemas.ts';

/**
 * Where a point came from, as history stores it: a letter for the kind, then the user, the connection, or by
 * how many ms the time may be off. Empty for a point from before history kept this.
 */
export type Source = string;

export const UNKNOWN: Source = '';
export const SEALED: Source = 's';

export function sourceOf({ origin, uncertaintyMs }: Provenance): Source {
  if (origin.kind === 'user') return origin.connection ? `c${origin.connection}` : `u${origin.subject}`;
  if (origin.kind === 'legacy') return 'l';
  if (uncertaintyMs === undefined) return SEALED;
  // Rounded up to two digits, so that neighbouring points share one source.
  const unit = 10 ** Math.max(0, String(uncertaintyMs).length - 2);
  return `s${Math.ceil(uncertaintyMs / unit) * unit}`;
}

export function originOf(source: Source = UNKNOWN): PointOrigin {
  const rest = source.slice(1);
  if (source.startsWith('u')) return { kind: 'user', subject: rest };
  if (source.startsWith('c')) return { kind: 'connection', subject: rest };
  if (source.startsWith(SEALED))
    return rest ? { kind: 'sealed', uncertaintyMs: Number(rest) } : { kind: 'sealed' };
  return { kind: source === UNKNOWN ? 'unknown' : 'legacy' };
}

/** Visits each point as a summary of its own. */
export function forEachSummary(
  { times, values, sources }: { times: number[]; values: unknown[]; sources: Source[] },
  visit: (summary: Summary) => void,
): void {
  let [known, bits]: [Source | undefined, number] = [undefined, 0];
  for (let index = 0; index < times.length; index++) {
    if (sources[index] !== known) [known, bits] = [sources[index], originBits(originOf(sources[index]))];
    visit(summaryOfPoint(times[index] ?? 0, values[index], bits));
  }
}

/** Each source with the number of points in a row that have it. */
export function stretchesOf(sources: readonly Source[]): [source: Source, count: number][] {
  const stretches: [Source, number][] = [];
  for (const source of sources) {
    const last = stretches.at(-1);
    if (last?.[0] === source) last[1]++;
    else stretches.push([source, 1]);
  }
  return stretches;
}

export function countOrigins(counts: OriginCounts, sources: readonly Source[]): void {
  for (const [source, count] of stretchesOf(sources)) {
    const { kind, uncertaintyMs } = originOf(source);
    counts[kind] += count;
    if (uncertaintyMs === undefined) continue;
    counts.estimated += count;
    counts.uncertaintyMs = Math.max(counts.uncertaintyMs, uncertaintyMs);
  }
}
