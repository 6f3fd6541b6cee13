import { Keeper } from '../history/keeper.ts';
import { horizonsAt } from '../history/retention.ts';
import { historyRoutes } from '../history/routes.ts';
import type { Access } from './access.ts';
import type { Core } from './core.ts';
import type { Twins } from './twins.ts';

export function addHistory(parts: Core & Access & Twins): void {
  const { data, vault, cluster, lifecycle, settings } = parts;
  const keeper = new Keeper(data, vault);
  lifecycle.every(1000, () => cluster.leads && keeper.step(horizonsAt(Date.now(), settings)));
  historyRoutes(parts);
}
