import type { Range } from '../../core/history/schemas.ts';
import type { Incident } from '../../core/twins/record.ts';
import { type Database, forRows, type SqlValue, type Statement } from '../../storage/contract/database.ts';
import { MARK } from './mark.ts';

/** Refusals come as often as readings, so those this close together are kept as one. */
const REFUSALS_JOINED_MS = 15 * 60_000;
const MOST_READ = 50_000;

export function addIncident(incidents: Incident[], next: Incident): void {
  const last = incidents.at(-1);
  const isRepeat =
    last?.cause === 'refused' &&
    next.cause === 'refused' &&
    Math.abs(next.from - last.to) < REFUSALS_JOINED_MS;
  incidents.push(isRepeat ? joined(incidents.pop() ?? last, next) : next);
}

function joined(one: Incident, other: Incident): Incident {
  return {
    cause: one.cause,
    from: Math.min(one.from, other.from),
    to: Math.max(one.to, other.to),
    readings: (one.readings ?? 0) + (other.readings ?? 0),
  };
}

export function insertIncidents(
  byThing: ReadonlyMap<string, { readonly incidents: readonly Incident[] }>,
): Statement[] {
  const rows: SqlValue[][] = [];
  for (const [thingId, { incidents }] of byThing) {
    // One statement may touch a row only once.
    const unique = new Map<string, Incident>();
    for (const incident of incidents) {
      const key = `${Math.round(incident.to)} ${incident.cause}`;
      const same = unique.get(key);
      unique.set(key, same ? joined(same, incident) : incident);
    }
    for (const { cause, from, to, readings = 0 } of unique.values())
      rows.push([thingId, Math.round(to), cause, Math.round(from), readings]);
  }
  return forRows(
    `INSERT INTO history_incidents (thing, last_at, cause, first_at, readings) VALUES ?rows
     ON CONFLICT (thing, last_at, cause) DO UPDATE SET readings = history_incidents.readings + excluded.readings`,
    rows,
  );
}

/** The settled ones that reach into a range. */
export async function readIncidents(
  database: Database,
  thingId: string,
  { from, to }: Range,
): Promise<{ mark: number; incidents: Incident[] }> {
  const rows = await database.query<Incident & { mark: number }>(
    `SELECT mark, cause, first_at AS "from", last_at AS "to", readings FROM ${MARK}
     LEFT JOIN history_incidents ON thing = ? AND last_at >= ? AND first_at <= ? ORDER BY last_at LIMIT ${MOST_READ}`,
    [thingId, thingId, from, to],
  );
  return { mark: rows[0]?.mark ?? 0, incidents: rows.filter(({ cause }) => cause !== null) };
}
