import type { Gap, Range } from '../../core/history/schemas.ts';
import type { Summary } from '../../core/history/summary.ts';
import type { Incident } from '../../core/twins/record.ts';
import type { Store } from '../../storage/contract/store.ts';
import { emptyRun, joined, type Run, sliceOf } from './chunk.ts';
import { GapFinder } from './gaps.ts';
import { readIncidents } from './incidents.ts';
import { DAY_MS } from './keeping.ts';
import { MARK } from './mark.ts';
import type { ReadableSeries } from './readable.ts';
import type { Point } from './schemas.ts';
import { readRuns, readUnsettled, type Unsettled } from './series.ts';
import { forEachSummary } from './sources.ts';
import { decodeWeek, weekOf } from './week.ts';

const LATEST = Number.MAX_SAFE_INTEGER;
const OF_SERIES = 'FROM history_summaries WHERE thing = ? AND series = ?';
/** With the nearest week on each side, which tell what held at the start and when a gap at the end is over. */
const WEEKS = `SELECT mark, body FROM ${MARK} LEFT JOIN history_summaries ON thing = ? AND series = ?
  AND week >= (SELECT coalesce(max(week), 0) ${OF_SERIES} AND week < ?)
  AND week <= (SELECT coalesce(min(week), ${LATEST}) ${OF_SERIES} AND week > ?) ORDER BY week`;

/** Points, or summaries that stand in for theirs. */
export type Stretch = Run | Summary[];

/** Says of a summary whether its points are needed. */
export type Refine = (summary: Summary) => boolean;

/** A time to read as points, and the summaries that these replace. */
interface Window extends Range {
  readonly summaries: Summary[];
}

/** One series in and around a range, from summaries where those will do and from points elsewhere. */
export class SeriesPast {
  readonly #data: Store;
  readonly #series: ReadableSeries;
  readonly #range: Range;
  readonly #summaries: Summary[];
  readonly #unsettled: Unsettled;
  #incidents: Incident[] = [];

  private constructor(
    data: Store,
    series: ReadableSeries,
    range: Range,
    summaries: Summary[],
    unsettled: Unsettled,
  ) {
    this.#data = data;
    this.#series = series;
    this.#range = range;
    this.#summaries = summaries;
    this.#unsettled = unsettled;
  }

  static async open(data: Store, series: ReadableSeries, { from, to }: Range): Promise<SeriesPast> {
    const { thingId, horizons } = series;
    const key = [thingId, series.series];
    const rows = await data.database.query<{ mark: number; body: Uint8Array | null }>(WEEKS, [
      thingId,
      ...key,
      ...key,
      weekOf(from),
      ...key,
      weekOf(to),
    ]);
    const weeks = rows.map(({ body }) => (body ? decodeWeek(body) : []));
    const stored = ([] as Summary[]).concat(...weeks);
    const around = {
      from: Math.min(from, stored.findLast((summary) => summary.to < from)?.from ?? 0),
      to: stored.find((summary) => summary.from > to)?.to ?? LATEST,
    };
    const { mark, incidents } = await readIncidents(data.database, thingId, around);
    // It was settled between the two reads.
    if (mark !== rows[0]?.mark) return SeriesPast.open(data, series, { from, to });
    const unsettled = await readUnsettled(data, series, mark);
    const { startsAfresh, incidents: recent } = unsettled.harvest;
    const kept = startsAfresh
      ? []
      : stored.slice(Math.max(0, stored.findLastIndex((each) => each.to < horizons.summaries) + 1));
    const past = new SeriesPast(
      data,
      series,
      { from: Math.max(from, horizons.summaries), to },
      kept,
      unsettled,
    );
    past.#incidents = [...(startsAfresh ? [] : incidents), ...recent];
    return past;
  }

  /** The summaries in the range whose points are no longer all kept. */
  expired(): Summary[] {
    const { from, to } = this.#range;
    const { points } = this.#series.horizons;
    return this.#summaries.filter(
      (summary) => summary.from >= from && summary.to <= to && summary.from < points,
    );
  }

  /** The last point before the range, as far as summaries tell. */
  heldBefore(): Point | undefined {
    const last = this.#summaries.findLast(({ to }) => to < this.#range.from);
    return last && [last.to, last.holds ? last.last : null];
  }

  /** Picks the summaries in which a gap may hide. */
  readonly mayHideGap: Refine = ({ from, to, points, faults, longestMs }) =>
    faults > 0 ||
    (points > 1 && longestMs > 1.4 * ((to - from - longestMs) / (points - 2) || 0)) ||
    this.#incidents.some((incident) => incident.from <= to && incident.to >= from);

  gaps(): Promise<Gap[]> {
    return this.walk(this.mayHideGap, () => undefined);
  }

  /** Passes on each stretch in the order of time, and resolves with the gaps that were seen in the range. */
  async walk(refine: Refine, visit: (stretch: Stretch) => void | Promise<void>): Promise<Gap[]> {
    const finder = new GapFinder(this.#incidents, this.#series.isHeld);
    for await (const stretch of this.#stretches(refine)) {
      forEachOf(stretch, (summary) => finder.add(summary));
      await visit(stretch);
    }
    return finder.finish(this.#range, this.#series.present);
  }

  async *#stretches(refine: Refine): AsyncGenerator<Stretch> {
    const all = this.#summaries;
    const { from, to } = this.#range;
    const recent = this.#recent();
    const isNeeded = (summary: Summary): boolean =>
      (recent !== undefined && summary.to >= recent.from && summary.from <= recent.to) ||
      (summary.to >= from &&
        summary.from <= to &&
        summary.from >= this.#series.horizons.points &&
        refine(summary));
    let pending = recent;
    for (let start = 0; start < all.length; ) {
      const first = all[start];
      if (!first) break;
      if (pending && pending.to < first.from) {
        yield* this.#points({ ...pending, summaries: [] });
        pending = undefined;
      }
      const needed = isNeeded(first);
      let end = start + 1;
      for (let next = all[end]; next && isNeeded(next) === needed && !(pending && pending.to < next.from); )
        next = all[++end];
      const summaries = all.slice(start, end);
      start = end;
      if (!needed) {
        yield summaries;
        continue;
      }
      const window = { from: first.from, to: summaries.at(-1)?.to ?? first.to, summaries };
      if (pending && pending.from <= window.to) {
        Object.assign(window, {
          from: Math.min(window.from, pending.from),
          to: Math.max(window.to, pending.to),
        });
        pending = undefined;
      }
      yield* this.#points(window);
    }
    if (pending) yield* this.#points({ ...pending, summaries: [] });
  }

  /** The time of the points that no summary has: those still in the trail, or all of a series from an earlier release. */
  #recent(): Range | undefined {
    const times = this.#unsettled.harvest.runs.get(this.#series.series)?.times ?? [];
    const { from, to } = this.#range;
    const ends =
      this.#summaries.length > 0 ? [] : [Math.max(0, from - DAY_MS), Math.min(LATEST, to + DAY_MS)];
    const all = [...ends, ...times];
    if (all.length === 0) return undefined;
    return { from: all.reduce((a, b) => Math.min(a, b)), to: all.reduce((a, b) => Math.max(a, b)) };
  }

  /** A summary stands in for its points if some of them are gone. */
  async *#points({ from, to, summaries }: Window): AsyncGenerator<Stretch> {
    const { thingId, series } = this.#series;
    let [held, next] = [emptyRun(), 0];
    const indexAfter = (time: number, start: number): number => {
      let index = start;
      while ((held.times[index] ?? LATEST) <= time) index++;
      return index;
    };
    function* release(isLast: boolean): Generator<Stretch> {
      let [released, checked] = [0, 0];
      for (let summary = summaries[next]; summary; summary = summaries[++next]) {
        if (!isLast && summary.to >= (held.times.at(-1) ?? 0)) break;
        const start = indexAfter(summary.from - 1, checked);
        checked = indexAfter(summary.to, start);
        if (checked - start >= summary.points) continue;
        if (start > released) yield sliceOf(held, released, start);
        yield [summary];
        released = checked;
      }
      const end = next < summaries.length ? checked : held.times.length;
      if (end > released) yield sliceOf(held, released, end);
      held = sliceOf(held, end, held.times.length);
    }
    for await (const run of readRuns(this.#data, { thingId, series, from, to }, this.#unsettled)) {
      held = joined([held, run]);
      yield* release(false);
    }
    yield* release(true);
  }
}

export function forEachOf(stretch: Stretch, visit: (summary: Summary) => void): void {
  if (Array.isArray(stretch)) for (const summary of stretch) visit(summary);
  else forEachSummary(stretch, visit);
}
