import type { Needs } from '../feature.ts';
import { addHistoryRoutes } from './routes.ts';
import { Sweep } from './sweep.ts';
import { DAY_MS, HistoryUpkeep, type UpkeepNeeds } from './upkeep.ts';

const MINUTE_MS = 60_000;
/** Of each second, while a round is under way. */
const SETTLING_MS = 400;
const EXPIRING_MS = 100;

export function install(needs: UpkeepNeeds & Needs<'app' | 'lifecycle'>): void {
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
  addHistoryRoutes(needs);
}
