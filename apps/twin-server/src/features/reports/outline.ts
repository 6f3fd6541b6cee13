import { ApiError } from '../../base/errors.ts';
import { STEP_MS, stepEdges, zonedIso } from '../../base/time/calendar.ts';
import { clock } from '../../base/time/clock.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { roleAt, siteNotFound, siteRecords } from '../../core/sites/record.ts';
import type { Needs } from '../feature.ts';
import type { DeviceOutline, Outline } from './content.ts';
import { MAX_DAYS, MAX_SERIES, MAX_SERIES_DAYS } from './format.ts';
import type { ReportQuery } from './schemas.ts';

const LONGEST_MS = (MAX_DAYS - 1) * STEP_MS.day + STEP_MS.hour;

function tooLarge(limit: string): ApiError {
  const remedy = 'Choose a shorter period, or a site further down.';
  return new ApiError(400, 'reports:report.toolarge', `A report covers at most ${limit}.`, remedy);
}

/** The devices that stand at a site or below it now, with the series that the requester may read. */
export async function outlineOf(
  { data, fleet }: Needs<'data' | 'fleet'>,
  principal: Principal,
  siteId: string,
  asked: ReportQuery,
): Promise<Outline> {
  const site = await data.read(
    (reader) => roleAt(reader, principal, siteId) && reader.get(siteRecords, siteId),
  );
  if (!site) throw siteNotFound(siteId);
  const madeAt = clock.now();
  const to = Math.min(asked.to, madeAt + 1);
  if (asked.from >= to)
    throw new ApiError(
      400,
      'reports:period.invalid',
      '"from" must be earlier than "to", and not in the future.',
    );

  const found: (Omit<DeviceOutline, 'series'> & { created: number })[] = [];
  const pages = fleet.pages(principal, { site: siteId }, (visible) => ({
    thingId: visible.thingId,
    name: visible.name,
    siteName: visible.site?.name,
    typeName: visible.type?.name,
    isSimulated: visible.device?.simulated === true,
    created: visible.twin.created,
  }));
  for await (const page of pages)
    if (found.push(...page) > MAX_SERIES) throw tooLarge(`${MAX_SERIES} devices`);

  // So that a request for all that there is works, while that is short enough.
  const firstCreated = Math.min(to - 1, ...found.map(({ created }) => created));
  const from = to - asked.from > LONGEST_MS ? Math.max(asked.from, firstCreated) : asked.from;
  if (to - from > LONGEST_MS) throw tooLarge('a year');
  const days = stepEdges(from, to - 1, 'day', site.timeZone).map((edge) =>
    Math.min(Math.max(edge, from), to),
  );

  const collator = new Intl.Collator('en', { numeric: true });
  found.sort((one, other) => collator.compare(one.name ?? one.thingId, other.name ?? other.thingId));
  const devices: DeviceOutline[] = [];
  let count = 0;
  for (const device of found) {
    const series = await fleet.history.seriesOf(principal, device.thingId, { from, to: to - 1 });
    count += series.length;
    if (count > MAX_SERIES) throw tooLarge(`${MAX_SERIES} properties of all devices together`);
    if (count * (days.length - 1) > MAX_SERIES_DAYS)
      throw tooLarge(`${MAX_SERIES_DAYS.toLocaleString('en')} days of all properties together`);
    devices.push({ ...device, series });
  }
  const { id, name, timeZone } = site;
  return { site: { id, name, timeZone }, from, to, days, madeAt, madeBy: principal.name, devices };
}

/** The first and the last day, such as 2026-03-01 and 2026-03-31. They may be the same. */
export function datesOf({ from, to }: ReportQuery, timeZone: string): string[] {
  return [...new Set([from, to - 1].map((time) => zonedIso(time, timeZone).slice(0, 10)))];
}

export function fileTitleOf(outline: Outline): string {
  return ['report', outline.site.id, ...datesOf(outline, outline.site.timeZone)].join('_');
}
