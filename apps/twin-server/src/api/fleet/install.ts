import { AlertViews } from '../../features/alerts/views.ts';
import type { Needs } from '../../features/feature.ts';
import type { Feed } from './feed.ts';
import { FleetSize } from './fleet-size.ts';
import { Listings } from './listings.ts';
import { Overviews } from './overview.ts';
import { RATE_PERIOD_MS, RateMeter } from './rate.ts';
import { addFleetRoutes } from './routes.ts';
import { Rows } from './rows.ts';

const FLUSH_MS = 100;

/** What the dashboard shows of many devices at once. */
export function install(
  needs: Needs<
    | 'app'
    | 'lifecycle'
    | 'cluster'
    | 'data'
    | 'changes'
    | 'users'
    | 'fleet'
    | 'deviceKeys'
    | 'commands'
    | 'connections'
  >,
): void {
  const { app, lifecycle, cluster, data, changes, fleet, deviceKeys, commands, connections } = needs;
  const rate = new RateMeter(changes, cluster);
  const listings = new Listings(cluster);
  const feeds = new Set<Feed>();

  lifecycle.every(RATE_PERIOD_MS, () => rate.sample());
  lifecycle.every(60_000, () => listings.tidy());
  lifecycle.every(FLUSH_MS, () => {
    for (const feed of feeds) feed.flush().catch(lifecycle.onError);
  });
  addFleetRoutes(app, {
    data,
    changes,
    fleet,
    commands,
    connections,
    listings,
    fleetSize: new FleetSize(data),
    feeds,
    rows: new Rows({ fleet, keyStatus: (record) => deviceKeys.statusOf(record) }),
    overviews: new Overviews({ data, fleet, rate, lifecycle }),
    alertViews: new AlertViews(needs),
  });
}
