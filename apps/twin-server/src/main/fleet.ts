import { Feeds } from '../api/fleet/feeds.ts';
import { RATE_PERIOD_MS, RateMeter } from '../api/fleet/rate.ts';
import { addFleetRoutes } from '../api/fleet/routes.ts';
import { Rows } from '../api/fleet/rows.ts';
import { Fleet } from '../core/fleet/fleet.ts';
import { things } from '../core/twins/record.ts';
import { AlertEngine } from '../features/alerts/engine.ts';
import { addAlertRoutes, addWebhookRoutes } from '../features/alerts/routes.ts';
import { Rules } from '../features/alerts/rules.ts';
import { AlertViews } from '../features/alerts/views.ts';
import { Webhooks } from '../features/alerts/webhooks.ts';
import { Rollouts } from '../features/jobs/rollouts.ts';
import { addActionRoutes } from '../features/jobs/routes.ts';
import type { Access } from './access.ts';
import type { Core } from './core.ts';
import type { Devices } from './devices.ts';
import type { Link } from './link.ts';
import type { Streams } from './streams.ts';
import type { Twins } from './twins.ts';

const STEP_MS = 500;

type Parts = Core & Access & Twins & Devices & Link & Streams;

/** What the dashboard shows and does across many devices. */
export function addFleet(parts: Parts): void {
  const { app, data, deviceKeys, lifecycle, cluster } = parts;
  const alertViews = addAlerts(parts);
  const fleet = new Fleet({ ...parts, alertViews });
  const rows = new Rows({ ...parts, fleet, keyStatus: (record) => deviceKeys.statusOf(record) });
  const rollouts = new Rollouts({ ...parts, fleet });
  const rate = new RateMeter();

  data.watch(things, ({ change }) => {
    if (change.op === 'reading') rate.count();
  });
  lifecycle.every(RATE_PERIOD_MS, () => rate.sample(Date.now()));
  lifecycle.every(STEP_MS, () => cluster.leads && rollouts.advance(Date.now()));
  addFleetRoutes(app, { ...parts, alertViews, fleet, rows, rate, feeds: new Feeds(parts) });
  addActionRoutes(app, { ...parts, fleet }, rollouts);
}

function addAlerts(parts: Parts): AlertViews {
  const { app, secrets, lifecycle } = parts;
  const alertViews = new AlertViews(parts);
  const webhooks = lifecycle.add(new Webhooks(parts, secrets));
  const engine = new AlertEngine(parts);

  lifecycle.every(STEP_MS, () => engine.tick());
  lifecycle.every(STEP_MS, () => webhooks.sendDue());
  addAlertRoutes(app, new Rules({ ...parts, alertViews, webhooks }));
  addWebhookRoutes(app, webhooks);
  return alertViews;
}
