import { feature } from 'topojson-client';
import type { GeometryCollection, Topology } from 'topojson-specification';
import atlas from 'world-atlas/countries-110m.json?raw';

export type Ring = [latitude: number, longitude: number][];

/** A ring that crosses the 180th meridian goes on past it, or it would be drawn across the world. */
function unbroken(points: number[][]): Ring {
  let previous = points[0]?.[0] ?? 0;
  const ring = points.map(([longitude = 0, latitude = 0]): Ring[number] => {
    previous = longitude + 360 * Math.round((previous - longitude) / 360);
    return [latitude, previous];
  });
  const start = ring[0]?.[1] ?? 0;
  // Antarctica's coast goes all the way round, and is closed over the pole.
  return Math.abs(previous - start) > 180 ? [...ring, [-90, previous], [-90, start]] : ring;
}

const world: Topology<{ countries: GeometryCollection }> = JSON.parse(atlas);

/** The outlines of the countries, from Natural Earth at 1:110 million. */
export const COUNTRIES: Ring[] = feature(world, world.objects.countries)
  .features.flatMap(({ geometry }) => {
    if (geometry.type === 'Polygon') return [geometry.coordinates];
    return geometry.type === 'MultiPolygon' ? geometry.coordinates : [];
  })
  .map(([outer = []]) => unbroken(outer));
