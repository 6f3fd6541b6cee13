import type { Needs } from '../feature.ts';
import { DAY_MS, forgetRulesOfRemoved } from './keeping.ts';
import { addRetentionRoutes } from './keeping-routes.ts';
import { addHistoryRoutes } from './routes.ts';
import { historySource } from './source.ts';
import { Sweep } from './sweep.ts';
import { addTableRoutes } from './table-routes.ts';
import { HistoryUpkeep, type UpkeepNeeds } from './upkeep.ts';

const MINUTE_MS = 60_000;
/** Of each second, while a round is under way. */
const SETTLING_MS = 400;
const EXPIRING_MS = 100;

export function install(needs: UpkeepNeeds & Needs<'app' | 'lifecycle' | 'fleet' | 'changes'>): void {
  const upkeep = new HistoryUpkeep(needs);
  const settling = new Sweep(() => upkeep.settleRound(), {
    firstAfterMs: MINUTE_MS / 2,
    leastRestMs: 10_000,
    longestPeriodMs: 10 * MINUTE_MS,
  });
  const expiring = new Sweep(() => upkeep.expireRound(), {
    firstAfterMs: MINUTE_MS,
    leastRestMs: 10 * MINUTE_MS,
    longestPeriodMs: DAY_MS,
  });
  needs.lifecycle.every(1000, async () => {
    await settling.step(SETTLING_MS);
    await expiring.step(EXPIRING_MS);
  });
  needs.fleet.history = historySource(needs);
  forgetRulesOfRemoved(needs);
  addHistoryRoutes(needs);
  addTableRoutes(needs);
  addRetentionRoutes(needs);
}
