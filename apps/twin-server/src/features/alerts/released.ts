import { getAt } from '../../base/json/pointer.ts';
import { inSlices } from '../../base/pacing.ts';
import { propertyPath } from '../../core/twins/property-path.ts';
import { findThing } from '../../core/twins/record.ts';
import { records, type Store, type Transaction } from '../../storage/contract/collection.ts';
import { isOnValue, subjectOf } from './conditions.ts';
import { channelsOf } from './notifier.ts';
import {
  type Firing,
  firingKey,
  firings,
  ruleRecords,
  type Watch,
  watchesKey,
  watchRecords,
} from './record.ts';

/** How version 1 kept one rule's state for one thing, by `ruleId/thingId`. */
interface ReleasedAlert {
  readonly ruleId: string;
  readonly thingId: string | null;
  readonly pendingSince?: number;
  readonly episode?: Pick<Firing, 'firedAt' | 'resolvedAt' | 'message' | 'value' | 'acknowledged'>;
  readonly timesFired: number;
}

const releasedAlerts = records<ReleasedAlert>('alerts');

/** Converts the alerts of version 1. Each moves in one transaction, so a start that is cut short goes on later. */
export async function adoptReleasedAlerts(data: Store): Promise<void> {
  await inSlices([...data.all(releasedAlerts).keys()], (keys) =>
    data.transact((transaction) => keys.map((key) => adopt(transaction, key))),
  );
}

function adopt(transaction: Transaction, key: string): void {
  const alert = transaction.get(releasedAlerts, key);
  if (!alert) return;
  transaction.write(releasedAlerts, key, null);
  const { ruleId, thingId, pendingSince, episode, timesFired } = alert;
  const rule = transaction.get(ruleRecords, ruleId);
  if (!rule) return;
  const { name: ruleName, severity, condition, filter, author } = rule;
  const twin = thingId === null ? undefined : findThing(transaction, thingId);
  const created = twin?.created ?? 0;
  const watch: Watch = { subject: subjectOf(condition), fired: timesFired, kept: 0 };
  if (episode) {
    const { firedAt, resolvedAt, value } = episode;
    const forMs = condition.type === 'security' ? 0 : (condition.forSeconds ?? 0) * 1000;
    const silentSince = condition.type === 'silence' ? (twin?.lastSeen ?? firedAt) : firedAt;
    const startedAt = silentSince < firedAt ? silentSince : firedAt - forMs;
    const isOpen = resolvedAt === null;
    const firing: Firing = {
      ...episode,
      ruleId,
      thingId,
      number: timesFired,
      created,
      ruleName,
      severity,
      condition,
      filter,
      author,
      peak: value,
      startedAt,
      timesFired,
      announcedAt: firedAt,
      ...(isOpen ? { told: channelsOf(rule) } : { reason: 'recovered' }),
    };
    transaction.write(firings, firingKey(firing), firing);
    Object.assign(watch, { kept: 1, latest: timesFired });
    if (isOpen)
      Object.assign(watch, { open: timesFired, episode: { startedAt, firedAt, value, peak: value } });
  }
  if (pendingSince !== undefined && isOnValue(condition)) {
    const value = getAt(twin?.thing, propertyPath(condition)) ?? null;
    watch.episode = { startedAt: pendingSince, value, peak: value };
  }
  const { byRule } = transaction.get(watchRecords, watchesKey(thingId)) ?? {};
  transaction.write(watchRecords, watchesKey(thingId), { created, byRule: { ...byRule, [ruleId]: watch } });
}
