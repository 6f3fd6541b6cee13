import type { Needs } from '../feature.ts';
import { AlertEngine } from './engine.ts';
import { firingAlerts } from './firing.ts';
import { addAlertRoutes } from './routes.ts';
import { Rules } from './rules.ts';
import { AlertViews } from './views.ts';

const STEP_MS = 500;

export function install(
  needs: Needs<
    'app' | 'log' | 'lifecycle' | 'cluster' | 'data' | 'vault' | 'users' | 'guard' | 'fleet' | 'channels'
  >,
): void {
  const { app, lifecycle, data, guard, fleet, channels } = needs;
  const alertViews = new AlertViews(needs);
  const engine = new AlertEngine(needs);

  fleet.alerts = firingAlerts(data, alertViews);
  lifecycle.every(STEP_MS, () => engine.tick());
  addAlertRoutes(app, new Rules({ data, guard, alertViews, channels }));
}
