import type { Needs } from '../feature.ts';
import { Rollouts } from './rollouts.ts';
import { addActionRoutes } from './routes.ts';

const STEP_MS = 500;

export function install(
  needs: Needs<
    | 'app'
    | 'lifecycle'
    | 'cluster'
    | 'data'
    | 'vault'
    | 'users'
    | 'things'
    | 'guard'
    | 'fleet'
    | 'deviceKeys'
    | 'commands'
  >,
): void {
  const { app, lifecycle, cluster } = needs;
  const rollouts = new Rollouts(needs);
  lifecycle.every(STEP_MS, () => cluster.leads && rollouts.advance(Date.now()));
  addActionRoutes(app, needs, rollouts);
}
