import { horizonsAt } from '../features/history/retention.ts';
import { historyRoutes } from '../features/history/routes.ts';
import { HistoryUpkeep } from '../features/history/upkeep.ts';
import type { Access } from './access.ts';
import type { Core } from './core.ts';
import type { Twins } from './twins.ts';

export function addHistory(parts: Core & Access & Twins): void {
  const { data, vault, cluster, lifecycle, settings } = parts;
  const upkeep = new HistoryUpkeep(data, vault);
  lifecycle.every(1000, () => cluster.leads && upkeep.step(horizonsAt(Date.now(), settings)));
  historyRoutes(parts);
}
