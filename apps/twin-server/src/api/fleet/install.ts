import { things } from '../../core/twins/record.ts';
import { AlertViews } from '../../features/alerts/views.ts';
import type { Needs } from '../../features/feature.ts';
import { viewLink } from '../link/view.ts';
import { Feeds } from './feeds.ts';
import { RATE_PERIOD_MS, RateMeter } from './rate.ts';
import { addFleetRoutes } from './routes.ts';
import { Rows } from './rows.ts';

/** What the dashboard shows of many devices at once. */
export function install(
  needs: Needs<
    | 'app'
    | 'lifecycle'
    | 'data'
    | 'vault'
    | 'users'
    | 'guard'
    | 'fleet'
    | 'deviceKeys'
    | 'commands'
    | 'connections'
  >,
): void {
  const { app, lifecycle, data, guard, fleet, deviceKeys, commands, connections } = needs;
  const rate = new RateMeter();
  const rows = new Rows({
    fleet,
    guard,
    keyStatus: (record) => deviceKeys.statusOf(record),
    linkView: (principal, thingId) => viewLink(data, principal, thingId),
  });

  data.watch(things, ({ change }) => {
    if (change.op === 'reading') rate.count();
  });
  lifecycle.every(RATE_PERIOD_MS, () => rate.sample(Date.now()));
  addFleetRoutes(app, {
    data,
    guard,
    fleet,
    rows,
    rate,
    commands,
    connections,
    alertViews: new AlertViews(needs),
    feeds: new Feeds(needs),
  });
}
