import { DateTime, IANAZone } from 'luxon';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

/** Finest first, with the usual length of each. */
export const STEP_MS = {
  minute: MINUTE_MS,
  '5-minutes': 5 * MINUTE_MS,
  '15-minutes': 15 * MINUTE_MS,
  hour: HOUR_MS,
  day: DAY_MS,
  month: 30 * DAY_MS,
};
export type Step = keyof typeof STEP_MS;

export function isTimeZone(name: string): boolean {
  return IANAZone.isValidZone(name);
}

/** The start of the step that holds `from`, and of every later one, by the clocks of a time zone. */
export function* stepStarts(from: number, step: Step, timeZone: string): Generator<number, never> {
  const unit = step === 'month' ? 'month' : 'day';
  const zone = IANAZone.create(timeZone);
  for (let start = DateTime.fromMillis(from, { zone }).startOf(unit); ; ) {
    // A day on which the clocks skip midnight starts at one o'clock, and the next does not.
    const later = start.plus({ [unit]: 1 });
    const next = later.hour === 0 ? later : later.startOf(unit);
    if (step === unit) yield start.toMillis();
    else {
      const starts = withinDay(start.toMillis(), next.toMillis(), STEP_MS[step], zone);
      yield* starts.filter((_, index) => (starts[index + 1] ?? next.toMillis()) > from);
    }
    start = next;
  }
}

/** The starts of the steps that reach from `from` to `to`, both inclusive, and the end of the last. */
export function stepEdges(from: number, to: number, step: Step, timeZone: string): number[] {
  const edges: number[] = [];
  for (const start of stepStarts(from, step, timeZone)) {
    edges.push(start);
    if (start > to) break;
  }
  return edges;
}

function withinDay(start: number, end: number, size: number, zone: IANAZone): number[] {
  const every = (ms: number): number[] =>
    Array.from({ length: Math.ceil((end - start) / ms) }, (_, index) => start + index * ms);
  if ((end - start) % size === 0) return every(size);
  // The clocks change by half an hour today.
  return every(HOUR_MS / 2).filter((time) => (time + zone.offset(time) * MINUTE_MS) % size === 0);
}

/** How many ms into an hour of UTC the hours of a time zone begin, in the winter and the summer of a year. */
export function hourPhases(timeZone: string, year: number): number[] {
  const zone = IANAZone.create(timeZone);
  return [0, 6].map((month) => ((24 * 60 - zone.offset(Date.UTC(year, month))) % 60) * MINUTE_MS);
}

/** The day, week or month that holds a time, up to the start of the next. Weeks begin on Monday. */
export function periodAround(
  time: number,
  unit: 'day' | 'week' | 'month',
  timeZone: string,
): [start: number, next: number] {
  const moment = DateTime.fromMillis(time, { zone: timeZone });
  return [moment.startOf(unit).toMillis(), moment.endOf(unit).toMillis() + 1];
}

/** ISO 8601 with the zone's offset, such as 2026-03-29T03:00:00+02:00. */
export function zonedIso(time: number, timeZone: string): string {
  return DateTime.fromMillis(time, { zone: timeZone }).toISO({ suppressMilliseconds: true }) ?? '';
}
