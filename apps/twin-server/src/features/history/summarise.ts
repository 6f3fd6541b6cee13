import { silenceLimit } from '@twinseal/envelope';
import { extend, include, type Summary } from '../../core/history/summary.ts';
import {
  type Database,
  forRows,
  placeholders,
  type SqlValue,
  type Statement,
} from '../../storage/contract/database.ts';
import type { Run } from './chunk.ts';
import { listParts, runsOf, type SeriesKey } from './series.ts';
import { forEachSummary } from './sources.ts';
import { sortedByTime } from './time-order.ts';
import { decodeWeek, encodeWeek, weekOf } from './week.ts';

const HOUR_MS = 3_600_000;
/** A sensor that fails at every other reading must not get a summary for each. */
const MOST_CUTS_AN_HOUR = 8;

export interface Week {
  week: number;
  body: Uint8Array;
}

const isFault = ({ faults, points }: Summary): boolean => faults === points;

/**
 * Joins what it is given, in the order of time, into a summary for each hour. An hour is also cut where a
 * fault or a gap begins and ends, so that those outlive the points.
 */
class Hours {
  readonly summaries: Summary[] = [];
  readonly #phases: readonly number[];
  #end = 0;
  #cuts = 0;
  #usualMs = Number.POSITIVE_INFINITY;

  constructor(phases: readonly number[]) {
    this.#phases = phases;
  }

  readonly add = (next: Summary): void => {
    const open = this.summaries.at(-1);
    if (open && open.points > 2) this.#usualMs = (open.to - open.from) / (open.points - 1);
    if (!open || next.to >= this.#end) {
      const into = next.to % HOUR_MS;
      this.#end = next.to - into + (this.#phases.find((phase) => phase > into) ?? HOUR_MS);
      this.#cuts = 0;
      this.summaries.push(next);
    } else if (this.#isBreak(open, next) && this.#cuts++ < MOST_CUTS_AN_HOUR) this.summaries.push(next);
    else extend(open, next);
  };

  /** Points of one time stay together, so that each point lies within one summary. */
  #isBreak(open: Summary, next: Summary): boolean {
    const waitMs = next.from - open.to;
    return waitMs > 0 && (isFault(open) !== isFault(next) || waitMs > silenceLimit(this.#usualMs));
  }

  rows({ thingId, series }: SeriesKey): SqlValue[][] {
    const weeks = new Map<number, Summary[]>();
    for (const summary of this.summaries) {
      const week = weekOf(summary.from);
      if (!weeks.get(week)?.push(summary)) weeks.set(week, [summary]);
    }
    return [...weeks].map(([week, some]) => [thingId, series, week, some.at(-1)?.to ?? 0, encodeWeek(some)]);
  }
}

export function upsertSummaries(rows: readonly SqlValue[][]): Statement[] {
  return forRows(
    `INSERT INTO history_summaries (thing, series, week, last_at, body) VALUES ?rows
     ON CONFLICT (thing, series, week) DO UPDATE SET last_at = excluded.last_at, body = excluded.body`,
    rows,
  );
}

/** The rows that change when the points of `run`, which are not in chunks yet, join a series. */
export async function summaryRows(
  database: Database,
  key: SeriesKey,
  run: Run,
  last: Week | undefined,
  phases: readonly number[],
): Promise<SqlValue[][]> {
  const stored = (await weeksTouched(database, key, run, last)).flatMap(({ body }) => decodeWeek(body));
  const hours = new Hours(phases);
  const points: Summary[] = [];
  forEachSummary(sortedByTime(run), (point) => points.push(point));
  let next = 0;
  const pointsBefore = (time: number): Summary[] => {
    const start = next;
    while ((points[next]?.from ?? time) < time) next++;
    return points.slice(start, next);
  };
  for (const summary of stored) {
    pointsBefore(summary.from).forEach(hours.add);
    const within = pointsBefore(summary.to);
    (within.length > 0 ? await withLatePoints(database, key, summary, within) : [summary]).forEach(hours.add);
  }
  points.slice(next).forEach(hours.add);
  return hours.rows(key);
}

async function weeksTouched(
  database: Database,
  key: SeriesKey,
  run: Run,
  last: Week | undefined,
): Promise<Week[]> {
  if (!last) return [];
  const weeks = new Set(run.times.map(weekOf));
  const older = [...weeks].filter((week) => week < last.week);
  const rows =
    older.length === 0
      ? []
      : await database.query<Week>(
          `SELECT week, body FROM history_summaries WHERE thing = ? AND series = ? AND week IN ${placeholders(older.length)}
           ORDER BY week`,
          [key.thingId, key.series, ...older],
        );
  return weeks.has(last.week) ? [...rows, last] : rows;
}

/** Late points change what held when, so their hour is summarised anew, unless its other points are gone. */
async function withLatePoints(
  database: Database,
  key: SeriesKey,
  summary: Summary,
  late: readonly Summary[],
): Promise<Summary[]> {
  const query = { ...key, from: summary.from, to: summary.to };
  const points: Summary[] = [];
  for await (const each of runsOf(database, query, (await listParts(database, query)).parts))
    forEachSummary(each, (point) => points.push(point));
  if (points.length >= summary.points)
    return [...points, ...late].sort((one, other) => one.from - other.from);
  for (const point of late) include(summary, point);
  if (Number.isNaN(summary.first)) Object.assign(summary, { first: summary.min, last: summary.min });
  return [summary];
}

/**
 * Makes the summaries of those series of these things that were stored before there were any. Returns
 * the things for which that has to be tried again, since another server settled them meanwhile.
 */
export async function* summariseOldPoints(
  database: Database,
  thingIds: readonly string[],
  phases: readonly number[],
): AsyncGenerator<void, Set<string>> {
  const left = new Set<string>();
  if (thingIds.length === 0) return left;
  const lacking = await database.query<{ thing: string; series: string }>(
    `SELECT thing, series FROM history WHERE thing IN ${placeholders(thingIds.length)}
     EXCEPT SELECT thing, series FROM history_summaries WHERE thing IN ${placeholders(thingIds.length)}`,
    [...thingIds, ...thingIds],
  );
  for (const { thing: thingId, series } of lacking) {
    const query = { thingId, series, from: 0, to: Number.MAX_SAFE_INTEGER };
    const { mark, parts } = await listParts(database, query);
    const hours = new Hours(phases);
    for await (const run of runsOf(database, query, parts)) forEachSummary(run, hours.add);
    const isUnchanged = {
      sql: 'UPDATE history_marks SET seq = seq WHERE thing = ? AND seq = ?',
      params: [thingId, mark],
      guards: true,
    };
    if (!(await database.write([isUnchanged, ...upsertSummaries(hours.rows(query))]))) left.add(thingId);
    yield;
  }
  return left;
}
