import { silenceLimit } from '@twinseal/envelope';
import type { Gap, Range } from '../../core/history/schemas.ts';
import type { Summary } from '../../core/history/summary.ts';
import type { Incident } from '../../core/twins/record.ts';
import { Pace } from './pace.ts';

/** A device may take readings this long before the moment that is noted as its start. */
const START_MS = 60_000;
/** A wait of this many usual intervals has room for a missing point. */
const ROOM = 1.5;

/** What is known of a thing at present. */
export interface Present {
  readonly now: number;
  /** Set while its device is offline: when it was last heard. */
  readonly silentSince?: number | undefined;
  /** Set while its log holds readings: how many, and the time of the last that has come. */
  readonly backlog?: { readonly readings: number; readonly since: number } | undefined;
}

/** The time from one point to the next. */
interface Wait extends Range {
  /** Undefined for a series that has no pace, in which only what is known of the device makes a gap. */
  readonly usualMs: number | undefined;
  readonly isUnusual: boolean;
  readonly followsFault: boolean;
  readonly overlapping: readonly Incident[];
  /** Those of them that it explains best. */
  readonly own: Incident[];
}

const lengthOf = ({ from, to }: Range): number => to - from;
const startOf = ({ cause, from, to }: Incident): number =>
  cause === 'power-off' ? Math.max(from, to - START_MS) : from;

/** Finds where a series lacks points, and tells why from the incidents of its thing. */
export class GapFinder {
  readonly #isHeld: boolean;
  readonly #pace = new Pace();
  /** Those that begin after the last point, latest first. */
  readonly #coming: Incident[];
  #current: Incident[] = [];
  readonly #waits: Wait[] = [];
  readonly #faults: Gap[] = [];
  #last: Summary | undefined;

  constructor(incidents: readonly Incident[], isHeld: boolean) {
    this.#isHeld = isHeld;
    this.#coming = incidents.toSorted((one, other) => startOf(other) - startOf(one));
  }

  /** In the order of time. */
  add(summary: Summary): void {
    const { from, to, faults } = summary;
    const isUnusual = this.#waitUntil(from);
    if (faults > 0) this.#faults.push({ from, to, cause: 'fault', readings: faults });
    if (to > from) this.#lookWithin(summary);
    this.#pace.add(from - (this.#last?.to ?? Number.NaN), summary, isUnusual);
    this.#last = summary;
  }

  finish({ from, to }: Range, present: Present): Gap[] {
    const last = this.#last;
    if (present.now > (last?.to ?? 0)) this.#waitUntil(present.now, present.silentSince !== undefined);
    this.#assignIncidents();
    const gaps = [...this.#faults, ...this.#waits.flatMap((wait) => gapsOf(wait, present))];
    return withBacklog(joined(gaps.sort((one, other) => one.from - other.from || one.to - other.to)), present)
      .filter((gap) => gap.from <= to && (gap.to > from || gap.from === from))
      .map((gap) => ({ ...gap, from: Math.max(gap.from, from), to: Math.min(gap.to, to + 1) }));
  }

  /** Returns whether the wait is unusual. */
  #waitUntil(time: number, isSilent = false): boolean {
    const from = this.#last?.to ?? 0;
    const isMeasured = !this.#isHeld && this.#last !== undefined;
    const isUnusual = isMeasured && this.#pace.isUnusual(time - from);
    const overlapping = this.#incidentsUntil(time);
    const followsFault = this.#last !== undefined && this.#last.faults > 0 && !this.#last.holds;
    if (!isUnusual && !isSilent && !followsFault && overlapping.length === 0) return false;
    const usualMs = isMeasured ? this.#pace.usualMs : undefined;
    this.#waits.push({ from, to: time, usualMs, isUnusual, followsFault, overlapping, own: [] });
    return isUnusual;
  }

  /** With only a summary of an hour, an incident within it is placed no better than it was noted. */
  #lookWithin({ from, to }: Summary): void {
    const reaching = this.#incidentsUntil(to);
    if (reaching.length === 0) return;
    const overlapping = reaching.filter((each) => each.from > from && each.to <= to);
    this.#waits.push({
      from,
      to,
      usualMs: undefined,
      isUnusual: false,
      followsFault: false,
      overlapping,
      own: [],
    });
  }

  /** Those that reach into the time from the last point until then. */
  #incidentsUntil(time: number): readonly Incident[] {
    const [since, coming] = [this.#last?.to ?? 0, this.#coming];
    const left = coming.findLastIndex((next) => startOf(next) > time) + 1;
    if (this.#current.length > 0 || left < coming.length)
      this.#current = this.#current.filter(({ to }) => to > since).concat(coming.splice(left).reverse());
    return this.#current;
  }

  /** The times of an incident are loose. It belongs to the longest wait that it touches. */
  #assignIncidents(): void {
    const best = new Map<Incident, Wait>();
    for (const wait of this.#waits) {
      for (const incident of wait.overlapping) {
        const rival = best.get(incident);
        if (!rival || fit(wait, incident) > fit(rival, incident)) best.set(incident, wait);
      }
    }
    for (const [incident, wait] of best) wait.own.push(incident);
  }
}

function fit(wait: Wait, { from, to }: Incident): number {
  return wait.usualMs === undefined ? Math.min(wait.to, to) - Math.max(wait.from, from) : lengthOf(wait);
}

function gapsOf(wait: Wait, { now, silentSince }: Present): Gap[] {
  const { from, to, usualMs, followsFault } = wait;
  const incident = explanationOf(wait);
  // A series with a pace lacks points from when the next was due. Any other holds its value up to an incident.
  const isOverdue = usualMs !== undefined && lengthOf(wait) > ROOM * usualMs;
  const due = isOverdue ? from + Math.round(usualMs) : from;
  const rest = (start: number, end: number): Gap[] => {
    if (followsFault) return end > start ? [{ from: start, to: end, cause: 'fault' }] : [];
    const isOffline = end === now && from > 0 && usualMs === undefined;
    const since = wait.isUnusual ? due : isOffline ? silentSince : undefined;
    return since !== undefined && end > Math.max(start, since)
      ? [{ from: Math.max(start, since), to: end, cause: 'silent' }]
      : [];
  };
  if (!incident) return rest(from, to);
  const isAsNoted = usualMs === undefined || (incident.cause === 'power-off' && !isOverdue);
  const start = isAsNoted ? Math.max(from, incident.from) : due;
  const isSilentAfter =
    incident.cause === 'power-off' && to - incident.to > silenceLimit(usualMs ?? 0) + START_MS;
  const end = isAsNoted || isSilentAfter ? Math.max(start, Math.min(to, incident.to)) : to;
  return [...rest(from, start), { ...incident, from: start, to: end }, ...rest(end, to)];
}

/** One cause for a wait, with every reading that is known to be missing in it. */
function explanationOf(wait: Wait): Gap | undefined {
  const { own, overlapping, usualMs, isUnusual } = wait;
  if (own.length === 0) {
    const isRefused = isUnusual && overlapping.some(({ cause }) => cause === 'refused');
    return isRefused ? { from: wait.from, to: wait.to, cause: 'refused' } : undefined;
  }
  const total = (wanted: Incident['cause']): number =>
    own.reduce((sum, { cause, readings = 0 }) => sum + (cause === wanted ? readings : 0), 0);
  const [lost, refused] = [total('lost'), total('refused')];
  const readings = lost + refused;
  const range = {
    from: own.reduce((least, { from }) => Math.min(least, from), Number.POSITIVE_INFINITY),
    to: own.reduce((most, { to }) => Math.max(most, to), 0),
  };
  // A power cut also tears the reading that is being written, and that one does not explain hours.
  const isMostlyOff = usualMs === undefined ? readings <= 1 : 2 * readings * usualMs <= lengthOf(wait);
  if (wait.from > 0 && isMostlyOff && own.some(({ cause }) => cause === 'power-off'))
    return { ...range, cause: 'power-off', ...(readings > 0 && { readings }) };
  return readings > 0 ? { ...range, cause: refused > lost ? 'refused' : 'lost', readings } : undefined;
}

/** A fault may last over many points. */
function joined(gaps: readonly Gap[]): Gap[] {
  const result: Gap[] = [];
  for (const gap of gaps) {
    const last = result.at(-1);
    if (last?.cause !== 'fault' || gap.cause !== 'fault' || gap.from > last.to) {
      result.push({ ...gap });
      continue;
    }
    last.to = Math.max(last.to, gap.to);
    if (gap.readings) last.readings = (last.readings ?? 0) + gap.readings;
  }
  return result;
}

/** A log is delivered oldest first, so it may yet fill any gap after the last reading that came from it. */
function withBacklog(gaps: Gap[], { backlog }: Present): Gap[] {
  if (!backlog) return gaps;
  const first = gaps.find((gap) => gap.to > backlog.since && ['silent', 'power-off'].includes(gap.cause));
  return gaps.map((gap) => {
    if (gap === first)
      return { from: gap.from, to: gap.to, cause: 'undelivered', readings: backlog.readings };
    return first && gap.from > first.from && gap.cause === 'silent' ? { ...gap, cause: 'undelivered' } : gap;
  });
}
