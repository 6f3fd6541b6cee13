import type { Json } from '../../base/json/json.ts';

/** `hold` is inside the hysteresis band: it breaks a duration, and leaves a firing alert as it is. */
export type Zone = 'breach' | 'hold' | 'clear';

/** What one reading means for one rule. It stands until the next. */
export interface Finding {
  readonly time: number;
  readonly zone: Zone;
  readonly value: Json;
  /** A user wrote it in a device's place. */
  readonly typed?: boolean | undefined;
}

/** A stretch of time in which a condition holds. Its times are those of measurement. */
export interface Episode {
  readonly startedAt: number;
  /** Set once it has lasted for the rule's duration. */
  readonly firedAt?: number | undefined;
  readonly endedAt?: number | undefined;
  /** The value that stood when it fired, or the latest before then. */
  readonly value: Json;
  readonly peak: Json;
  /** It rests on typed values alone, so a typed value may end it. */
  readonly typed?: boolean | undefined;
}

export interface Measure {
  readonly forMs: number;
  /** 1 if a higher value is worse, -1 if a lower one is, and 0 if values have no order. */
  readonly sign: number;
}

/** The episode after the next finding. It is `open` itself when nothing changes. */
export function advance(open: Episode | undefined, finding: Finding, measure: Measure): Episode | undefined {
  const { zone, value, typed } = finding;
  if (!open) {
    if (zone !== 'breach') return undefined;
    return matured({ startedAt: finding.time, value, peak: value, typed }, finding.time, measure);
  }
  if (typed && !open.typed) return open;
  const time = Math.max(finding.time, open.startedAt);
  const dueAt = open.firedAt ?? open.startedAt + measure.forMs;
  // A timer may have fired it while the reading that broke the duration was still on its way.
  const isCutShort = time <= dueAt && dueAt > open.startedAt;
  if (zone !== 'breach' && isCutShort) return { ...open, firedAt: undefined, endedAt: time };
  if (zone === 'clear') return { ...open, firedAt: dueAt, endedAt: time };

  let next = open;
  if (zone === 'breach') {
    if (open.firedAt === undefined && finding.time < open.startedAt)
      next = { ...next, startedAt: finding.time };
    if (open.firedAt === undefined && time <= dueAt && value !== open.value) next = { ...next, value };
    if (measure.sign * (Number(value) - Number(open.peak)) > 0) next = { ...next, peak: value };
    if (open.typed && !typed) next = { ...next, typed: undefined };
  }
  return matured(next, time, measure);
}

/** The episode once it is known to have held until `time`. */
export function matured(episode: Episode, time: number, { forMs }: Measure): Episode {
  const firedAt = episode.startedAt + forMs;
  return episode.firedAt === undefined && time >= firedAt ? { ...episode, firedAt } : episode;
}

/** The episodes that fired among findings in order of time, and the one still under way. */
export function episodesOf(findings: readonly Finding[], measure: Measure): Episode[] {
  const episodes: Episode[] = [];
  let open: Episode | undefined;
  for (const finding of findings) {
    open = advance(open, finding, measure);
    if (open?.endedAt === undefined) continue;
    if (open.firedAt !== undefined) episodes.push(open);
    open = undefined;
  }
  return open ? [...episodes, open] : episodes;
}
