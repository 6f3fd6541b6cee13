import type { Needs } from '../feature.ts';
import { horizonsAt } from './retention.ts';
import { addHistoryRoutes } from './routes.ts';
import { HistoryUpkeep } from './upkeep.ts';

export function install(
  needs: Needs<'app' | 'settings' | 'lifecycle' | 'cluster' | 'data' | 'vault' | 'guard'>,
): void {
  const { settings, lifecycle, cluster, data, vault } = needs;
  const upkeep = new HistoryUpkeep(data, vault);
  lifecycle.every(1000, () => cluster.leads && upkeep.step(horizonsAt(Date.now(), settings)));
  addHistoryRoutes(needs);
}
