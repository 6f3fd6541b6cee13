import { useQueries } from '@tanstack/react-query';
import type { Buckets, HistoryQuery, Points } from '@twinseal/server/api/history';
import { send } from '../../lib/api.ts';
import { serverNow } from '../../lib/clock.ts';
import { DAY, MINUTE } from '../../lib/format.ts';
import { queryClient } from '../../lib/query.ts';
import type { Trail } from '../../ui/map/MapView.tsx';

type Series = readonly (readonly [time: number, value: unknown])[];

const LATEST_POINTS = 500;
/** One for each minute of the day. */
const EARLIER_POINTS = 1440;

/** Pairs the two series by time. A reading may hold just one of them, so the other carries over. */
function trailOf(latitudes: Series, longitudes: Series): Trail {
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

function meansOf({ from, step, buckets }: Buckets): Series {
  return buckets.map(({ at, min, mean, max }) => [
    // By the start of the step, so that the two axes pair up.
    at - ((at - from) % step),
    // A mean across the 180th meridian would be on the other side of the world.
    (max ?? 0) - (min ?? 0) > 180 ? max : mean,
  ]);
}

async function fetchSeries(thingId: string, axis: string, query: HistoryQuery): Promise<Series> {
  const path = { thingId, feature: 'location', path: axis };
  const answer = await send('GET', '/api/fleet/history/{thingId}/{feature}/{path}', { path, query });
  return 'buckets' in answer ? meansOf(answer) : (answer.points as Points['points']);
}

function fetchAxes(thingId: string, query: HistoryQuery): Promise<[Series, Series]> {
  return Promise.all([fetchSeries(thingId, 'latitude', query), fetchSeries(thingId, 'longitude', query)]);
}

/** The latest positions as they were reported, after a mean for each minute of the day before them. */
async function fetchTrail(thingId: string): Promise<Trail> {
  const now = serverNow();
  const latest = await fetchAxes(thingId, { from: now - DAY, limit: LATEST_POINTS });
  const cuts = latest
    .filter((series) => series.length === LATEST_POINTS)
    .map((series) => series[0]?.[0] ?? 0);
  if (cuts.length === 0) return trailOf(...latest);
  const cut = Math.max(...cuts);
  const day = await queryClient.fetchQuery({
    queryKey: ['day', thingId],
    queryFn: () => fetchAxes(thingId, { from: now - DAY, to: cut, buckets: EARLIER_POINTS }),
    staleTime: MINUTE,
  });
  const joined = (axis: 0 | 1): Series => [...day[axis], ...latest[axis].filter(([time]) => time >= cut)];
  return trailOf(joined(0), joined(1));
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
