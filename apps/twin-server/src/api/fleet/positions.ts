import { ApiError } from '../../base/errors.ts';
import { isObject } from '../../base/json/json.ts';
import { getAt } from '../../base/json/pointer.ts';
import { clock } from '../../base/time/clock.ts';
import type { Fleet } from '../../core/fleet/fleet.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Store } from '../../storage/contract/store.ts';
import type { PositionQuery, Positions } from './schemas.ts';

const LOCATION = ['features', 'location', 'properties'];
/** Where things are not in memory, the search for positions stops here. */
const COUNTED_EXACTLY = 20_000;

type Place = { latitude: number; longitude: number };

export async function positionsFor(
  { data, fleet }: { data: Store; fleet: Fleet },
  principal: Principal,
  { bounds, limit = 500, ...selection }: PositionQuery,
  signal: AbortSignal,
): Promise<Positions> {
  const isInside = bounds === undefined ? () => true : boundsTest(bounds);
  const describe = (visible: VisibleThing): string | undefined => {
    const place = placeOf(visible);
    return place && isInside(place) ? visible.thingId : undefined;
  };
  const found: string[] = [];
  let partial = false;
  for await (const page of fleet.pages(principal, selection, describe, signal)) {
    partial = found.push(...page) > COUNTED_EXACTLY && !fleet.isInMemory;
    if (partial) break;
  }
  const step = Math.ceil(found.length / limit);
  const sample = found.filter((_, index) => index % step === 0);
  const items = await data.read((reader) =>
    sample.flatMap((thingId) => {
      const visible = fleet.find(reader, principal, thingId);
      const place = visible && placeOf(visible);
      return place ? { thingId, name: visible.name, status: visible.status(clock.now()), ...place } : [];
    }),
  );
  return { items, total: found.length, ...(partial && { partial }) };
}

function placeOf({ thing }: VisibleThing): Place | undefined {
  const location = getAt(thing, LOCATION);
  if (!isObject(location)) return undefined;
  const { latitude, longitude } = location;
  if (typeof latitude !== 'number' || typeof longitude !== 'number') return undefined;
  return Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 ? { latitude, longitude } : undefined;
}

/** Longitudes count eastwards from the western edge, so that bounds may cross the date line. */
function boundsTest(text: string): (place: Place) => boolean {
  const numbers = text.split(',').map((part) => (part.trim() === '' ? Number.NaN : Number(part)));
  if (numbers.length !== 4 || !numbers.every(Number.isFinite)) {
    throw new ApiError(
      400,
      'fleet:bounds.invalid',
      'The bounds must be four numbers: west,south,east,north.',
    );
  }
  const [west = 0, south = 0, east = 0, north = 0] = numbers;
  const eastOfEdge = (longitude: number): number => (((longitude - west) % 360) + 360) % 360;
  const width = east - west >= 360 ? 360 : eastOfEdge(east);
  return ({ latitude, longitude }) =>
    latitude >= south && latitude <= north && eastOfEdge(longitude) <= width;
}
