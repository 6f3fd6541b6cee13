import type { Core } from '../../core/core.ts';
import { formerName, type RemovedUser } from '../../core/identity/removals.ts';
import type { Store, Transaction } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';
import {
  type Firing,
  firingKey,
  firings,
  isActive,
  listings,
  listingTerm,
  removals,
  ruleRecords,
  UNTIL,
  watchesKey,
  watchRecords,
} from './record.ts';
import { snoozeRecords } from './snoozes.ts';

const DAY_MS = 86_400_000;
/** So many resolved alerts are kept for each that a rule may have open. */
const KEPT_PER_OPEN = 50;

type Parts = Pick<Foundation, 'settings' | 'data' | 'log'> & Pick<Core, 'retention'>;

/** Removes the resolved alerts that are too old or too many, and the snoozes that have ended. */
export async function prune({ settings, data, log, retention }: Parts): Promise<void> {
  const horizon = retention.horizon(settings.alertDays * DAY_MS);
  const old = { index: listings, from: listingTerm('past', horizon), to: listingTerm('past', 0) };
  let removed = 0;
  for await (const page of data.scan(firings, old)) {
    const ended = page
      .map(({ value }) => value)
      .filter(({ resolvedAt }) => (resolvedAt ?? horizon) < horizon);
    removed += await remove(data, ended);
  }
  retention.removed('alerts', removed, horizon);

  const past = { index: listings, prefix: 'past/' };
  let toKeep = settings.maxAlertsPerRule * KEPT_PER_OPEN;
  if ((await data.count(firings, past)) > toKeep) {
    let count = 0;
    for await (const page of data.scan(firings, past)) {
      count += await remove(
        data,
        page.slice(toKeep).map(({ value }) => value),
      );
      toKeep = Math.max(0, toKeep - page.length);
    }
    log.warn({ count }, 'Removed the oldest resolved alerts, since there were too many');
  }

  const endedBefore = retention.horizon(DAY_MS);
  const ended = [...data.all(snoozeRecords).values()].filter(({ until }) => until < endedBefore);
  if (ended.length === 0) return;
  await data.transact((transaction) => {
    for (const { id } of ended) transaction.write(snoozeRecords, id, null);
  });
  retention.removed('snoozes', ended.length, endedBefore);
}

/** Hands a removed user's rules and snoozes to nobody, which stops them. */
export async function forgetUser({ name, rewrite }: RemovedUser): Promise<void> {
  await rewrite(ruleRecords, (rule) =>
    rule.author === name ? { ...rule, author: formerName(name) } : undefined,
  );
  await rewrite(snoozeRecords, ({ by }) => (by === name ? null : undefined));
}

async function remove(data: Store, all: readonly Firing[]): Promise<number> {
  if (all.length === 0) return 0;
  return data.transact((transaction) => {
    const removed = all.filter((firing) => removeFiring(transaction, firing));
    const ends = removed.map(({ resolvedAt }) => resolvedAt ?? 0);
    transaction.write(removals, UNTIL, Math.max(transaction.get(removals, UNTIL) ?? 0, ...ends));
    return removed.length;
  });
}

/** Its watch goes with the last of its firings. */
function removeFiring(transaction: Transaction, firing: Firing): boolean {
  const { thingId, ruleId, created, number } = firing;
  const watches = transaction.get(watchRecords, watchesKey(thingId));
  if (transaction.get(firings, firingKey(firing))?.resolvedAt !== firing.resolvedAt) return false;
  transaction.write(firings, firingKey(firing), null);
  const { [ruleId]: watch, ...others } = watches?.byRule ?? {};
  if (!watch || watches?.created !== created || number === 0) return true;
  const staying = watch.kept > 1 || isActive(watch) || watch.previous;
  const byRule = staying ? { ...others, [ruleId]: { ...watch, kept: watch.kept - 1 } } : others;
  transaction.write(
    watchRecords,
    watchesKey(thingId),
    Object.keys(byRule).length > 0 ? { created, byRule } : null,
  );
  return true;
}
