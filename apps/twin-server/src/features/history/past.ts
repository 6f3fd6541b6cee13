import type { Gap, Range } from '../../core/history/schemas.ts';
import type { Summary } from '../../core/history/summary.ts';
import type { Incident } from '../../core/twins/record.ts';
import type { Store } from '../../storage/contract/store.ts';
import type { Run } from './chunk.ts';
import { GapFinder } from './gaps.ts';
import { readIncidents } from './incidents.ts';
import { DAY_MS } from './keeping.ts';
import { MARK } from './mark.ts';
import type { ReadableSeries } from './readable.ts';
import type { Point } from './schemas.ts';
import { readRuns, readUnsettled, type Unsettled } from './series.ts';
import { forEachOf, type Stretch, withStandIns } from './stretches.ts';
import type { Week } from './summarise.ts';
import { sortedByTime } from './time-order.ts';
import { decodeWeek, WEEK_MS, weekOf } from './week.ts';

const HOUR_MS = 3_600_000;
/** No gap lies among points whose longest interval is within this many times their usual one. */
const STEADY = 1.4;
const LATEST = Number.MAX_SAFE_INTEGER;
const OF_SERIES = 'FROM history_summaries WHERE thing = ? AND series = ?';
/** With the nearest week on each side, which tell what held at the start and when a gap at the end is over. */
const WEEKS = `SELECT mark, week, body FROM ${MARK} LEFT JOIN history_summaries ON thing = ? AND series = ?
  AND week >= (SELECT coalesce(max(week), 0) ${OF_SERIES} AND week < ?)
  AND week <= (SELECT coalesce(min(week), ${LATEST}) ${OF_SERIES} AND week > ?) ORDER BY week`;

/** How closely to read. Both are asked in the order of time. */
export interface Detail {
  needsPoints(summary: Summary): boolean;
  /** Whether one summary will do from one time to another. */
  mayJoin?(from: number, to: number): boolean;
}

/** Summaries that follow each other, and whether to read their points in their place. */
interface Group {
  readonly summaries: Summary[];
  readonly isRefined: boolean;
}

interface Stored {
  readonly weeks: readonly Week[];
  readonly incidents: readonly Incident[];
  readonly unsettled: Unsettled;
}

/** One series in and around a range, from summaries where those will do and from points elsewhere. */
export class SeriesPast {
  readonly #data: Store;
  readonly #series: ReadableSeries;
  readonly #range: Range;
  readonly #stored: Stored;
  readonly #incidentHours: ReadonlySet<number>;

  private constructor(data: Store, series: ReadableSeries, { from, to }: Range, stored: Stored) {
    this.#data = data;
    this.#series = series;
    this.#range = { from: Math.max(from, series.horizons.summaries), to };
    this.#stored = stored;
    this.#incidentHours = new Set(stored.incidents.map((incident) => Math.floor(incident.to / HOUR_MS)));
  }

  static async open(data: Store, series: ReadableSeries, range: Range): Promise<SeriesPast> {
    const { thingId } = series;
    const [key, first, last] = [[thingId, series.series], weekOf(range.from), weekOf(range.to)];
    const rows = await data.database.query<Week & { mark: number }>(WEEKS, [
      thingId,
      ...key,
      ...key,
      first,
      ...key,
      last,
    ]);
    const weeks = rows.filter(({ body }) => body !== null);
    const [before = first, after = last] = [weeks[0]?.week, weeks.at(-1)?.week];
    const around = {
      from: before < first ? before * WEEK_MS : 0,
      to: after > last ? (after + 1) * WEEK_MS : LATEST,
    };
    const { mark, incidents } = await readIncidents(data.database, thingId, around);
    // It was settled between the two reads.
    if (mark !== rows[0]?.mark) return SeriesPast.open(data, series, range);
    const unsettled = await readUnsettled(data, series, mark);
    const { startsAfresh, incidents: recent } = unsettled.harvest;
    const stored = startsAfresh
      ? { weeks: [], incidents: recent }
      : { weeks, incidents: [...incidents, ...recent] };
    return new SeriesPast(data, series, range, { ...stored, unsettled });
  }

  /** The summaries in the range whose points are no longer all kept. */
  expired(): Summary[] {
    const { from, to } = this.#range;
    const { points } = this.#series.horizons;
    return [...this.#weeks()]
      .flat()
      .filter((each) => each.from >= from && each.to <= to && each.from < points);
  }

  /** The last point before the range, as far as summaries tell. */
  heldBefore(): Point | undefined {
    const last = [...this.#weeks()].flat().findLast(({ to }) => to < this.#range.from);
    return last && [last.to, last.holds ? last.last : null];
  }

  /** Picks the summaries in which a gap may hide. */
  readonly mayHideGap = ({ from, to, points, faults, longestMs }: Summary): boolean =>
    faults > 0 ||
    (points > 2 && longestMs > (STEADY * (to - from - longestMs)) / (points - 2)) ||
    this.#hasIncident(from, to);

  gaps(): Promise<Gap[]> {
    return this.walk({ needsPoints: this.mayHideGap }, () => undefined);
  }

  /** Passes on each stretch in the order of time, and resolves with the gaps that were seen in the range. */
  async walk(detail: Detail, visit: (stretch: Stretch) => void | Promise<void>): Promise<Gap[]> {
    const finder = new GapFinder(this.#stored.incidents, this.#series.isHeld);
    for await (const stretch of this.#stretches(detail)) {
      forEachOf(stretch, (summary) => finder.add(summary));
      await visit(stretch);
    }
    return finder.finish(this.#range, this.#series.present);
  }

  #hasIncident(from: number, to: number): boolean {
    if (this.#incidentHours.size === 0) return false;
    for (let hour = Math.floor(from / HOUR_MS); hour * HOUR_MS <= to; hour++)
      if (this.#incidentHours.has(hour)) return true;
    return false;
  }

  /** One at a time, so that few summaries live long enough to burden the collector. */
  *#weeks(mayJoin?: Detail['mayJoin']): Generator<Summary[]> {
    const oldest = this.#series.horizons.summaries;
    let lastWaitMs = 0;
    const joins = (open: Summary, next: Summary): boolean => {
      const waitMs = next.from - open.to;
      const usualMs = open.points > 1 ? (open.to - open.from) / (open.points - 1) : lastWaitMs;
      lastWaitMs = waitMs;
      const isSteady = Math.max(open.longestMs, waitMs, next.longestMs) <= STEADY * usualMs;
      const isPlain = isSteady && open.faults + next.faults === 0 && !this.#hasIncident(open.to, next.to);
      return isPlain && mayJoin?.(open.from, next.to) === true;
    };
    for (const { week, body } of this.#stored.weeks)
      yield week * WEEK_MS < oldest
        ? decodeWeek(body).filter(({ to }) => to >= oldest)
        : decodeWeek(body, joins);
  }

  *#groups(isNeeded: Detail['needsPoints'], mayJoin: Detail['mayJoin']): Generator<Group> {
    let group: Group = { summaries: [], isRefined: false };
    for (const week of this.#weeks(mayJoin)) {
      for (const summary of week) {
        const isRefined = isNeeded(summary);
        if (isRefined !== group.isRefined || (!isRefined && summary === week[0])) {
          if (group.summaries.length > 0) yield group;
          group = { summaries: [], isRefined };
        }
        group.summaries.push(summary);
      }
    }
    if (group.summaries.length > 0) yield group;
  }

  async *#stretches({ needsPoints, mayJoin }: Detail): AsyncGenerator<Stretch> {
    const { from, to } = this.#range;
    const { weeks, unsettled } = this.#stored;
    const run = unsettled.harvest.runs.get(this.#series.series);
    const recent = run && sortedByTime(run);
    const [first = LATEST, last = 0] = [recent?.times[0], recent?.times.at(-1)];
    if (weeks.length === 0) {
      // It is new, or from an earlier release and still to be summarised.
      yield* this.#runs(
        Math.min(first, Math.max(0, from - DAY_MS)),
        Math.min(LATEST, Math.max(last, to + DAY_MS)),
      );
      return;
    }
    const oldest = this.#series.horizons.points;
    const isNeeded = (summary: Summary): boolean =>
      (summary.to >= first && summary.from <= last) ||
      (summary.to >= from && summary.from <= to && summary.from >= oldest && needsPoints(summary));
    let waiting = recent;
    for (const { summaries, isRefined } of this.#groups(isNeeded, mayJoin)) {
      const [start = 0, end = 0] = [summaries[0]?.from, summaries.at(-1)?.to];
      if (isRefined) {
        const hasRecent = waiting !== undefined && first <= end;
        const runs = hasRecent
          ? this.#runs(Math.min(start, first), Math.max(end, last))
          : this.#runs(start, end);
        if (hasRecent) waiting = undefined;
        yield* withStandIns(runs, summaries);
      } else if (waiting && last < end) {
        // A backlog that lies between two summaries.
        yield* [
          summaries.filter((each) => each.to < first),
          waiting,
          summaries.filter((each) => each.from > last),
        ];
        waiting = undefined;
      } else yield summaries;
    }
    if (waiting) yield waiting;
  }

  #runs(from: number, to: number): AsyncGenerator<Run> {
    const { thingId, series } = this.#series;
    return readRuns(this.#data, { thingId, series, from, to }, this.#stored.unsettled);
  }
}
