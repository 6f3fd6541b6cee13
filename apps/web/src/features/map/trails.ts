import { useQueries } from '@tanstack/react-query';
import type { Points } from '@twinseal/server/api/history';
import { send } from '../../lib/api.ts';
import { serverNow } from '../../lib/clock.ts';
import { DAY } from '../../lib/format.ts';

export type Trail = [latitude: number, longitude: number][];

const MAX_POINTS = 500;

/** Pairs the two series by time. A reading may hold just one of them, so the other carries over. */
export function trailOf(latitudes: Points['points'], longitudes: Points['points']): Trail {
  const [north, east] = [new Map(latitudes), new Map(longitudes)];
  const trail: Trail = [];
  let latitude: unknown;
  let longitude: unknown;
  for (const time of [...new Set([...north.keys(), ...east.keys()])].sort((a, b) => a - b)) {
    if (north.has(time)) latitude = north.get(time);
    if (east.has(time)) longitude = east.get(time);
    if (typeof latitude === 'number' && typeof longitude === 'number') trail.push([latitude, longitude]);
  }
  return trail;
}

async function fetchTrail(thingId: string): Promise<Trail> {
  const query = { from: serverNow() - DAY, limit: MAX_POINTS };
  async function read(axis: string): Promise<Points['points']> {
    const path = { thingId, feature: 'location', path: axis };
    const answer = await send('GET', '/api/fleet/history/{thingId}/{feature}/{path}', { path, query });
    return 'points' in answer ? (answer.points as Points['points']) : [];
  }
  return trailOf(...(await Promise.all([read('latitude'), read('longitude')])));
}

/** Where each thing has been in the last day. */
export function useTrails(thingIds: string[]): Trail[] {
  return useQueries({
    queries: thingIds.map((thingId) => ({
      queryKey: ['trail', thingId],
      queryFn: () => fetchTrail(thingId),
      refetchInterval: 5000,
    })),
    combine: (answers) => answers.map(({ data }) => data ?? []),
  });
}
