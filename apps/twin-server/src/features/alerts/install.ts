import type { Needs } from '../feature.ts';
import { AlertEngine } from './engine.ts';
import { firingAlerts } from './firing.ts';
import { addAlertRoutes, addWebhookRoutes } from './routes.ts';
import { Rules } from './rules.ts';
import { AlertViews } from './views.ts';
import { Webhooks } from './webhooks.ts';

const STEP_MS = 500;

export function install(
  needs: Needs<
    'app' | 'log' | 'lifecycle' | 'cluster' | 'data' | 'vault' | 'users' | 'guard' | 'fleet' | 'secrets'
  >,
): void {
  const { app, lifecycle, data, guard, fleet, secrets } = needs;
  const alertViews = new AlertViews(needs);
  const webhooks = lifecycle.add(new Webhooks(needs, secrets));
  const engine = new AlertEngine(needs);

  fleet.alerts = firingAlerts(data, alertViews);
  lifecycle.every(STEP_MS, () => engine.tick());
  lifecycle.every(STEP_MS, () => webhooks.sendDue());
  addAlertRoutes(app, new Rules({ data, guard, alertViews, webhooks }));
  addWebhookRoutes(app, webhooks);
}
