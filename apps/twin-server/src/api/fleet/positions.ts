import { ApiError } from '../../base/errors.ts';
import { isObject } from '../../base/json/json.ts';
import { getAt } from '../../base/json/pointer.ts';
import type { Fleet } from '../../core/fleet/fleet.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { PositionQuery, Positions } from './schemas.ts';

const LOCATION = ['features', 'location', 'properties'];

type Place = { latitude: number; longitude: number };

export async function positionsFor(
  fleet: Fleet,
  principal: Principal,
  { bounds, limit = 500, ...selection }: PositionQuery,
): Promise<Positions> {
  const isInside = bounds === undefined ? () => true : boundsTest(bounds);
  const found: { visible: VisibleThing; place: Place }[] = [];
  await fleet.scan(principal, selection, (visible) => {
    const place = placeOf(visible);
    if (place && isInside(place)) found.push({ visible, place });
  });
  const now = Date.now();
  const step = Math.ceil(found.length / limit);
  const items = found
    .filter((_, index) => index % step === 0)
    .map(({ visible, place }) => ({
      thingId: visible.thingId,
      name: visible.name,
      status: visible.status(now),
      ...place,
    }));
  return { items, total: found.length };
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
