import { Counter } from 'prom-client';
import type { Store } from '../../storage/contract/store.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { ChangeFeed } from '../changes/feed.ts';
import type { Retention } from '../retention/retention.ts';
import { thingEdits } from '../twins/changes.ts';
import { isDrillThing } from './drill.ts';
import { SecurityEvents } from './events.ts';
import { eventGroups, forgetEvents, groupId } from './record.ts';
import { EventKind } from './schemas.ts';

const FLUSH_MS = 500;
const EXPIRY_MS = 3_600_000;

/** Security events that are counted, stored and expired for as long as the server runs. */
export function startSecurityEvents(
  { data, metrics, lifecycle, cluster }: Pick<Foundation, 'data' | 'metrics' | 'lifecycle' | 'cluster'>,
  changes: ChangeFeed,
  retention: Retention,
): SecurityEvents {
  const counter = new Counter({
    name: 'twinseal_security_events_total',
    help: 'Refused frames and logins, and lost readings.',
    labelNames: ['kind'],
    registers: [metrics],
  });
  const events = new SecurityEvents(data, ({ kind, thingId, count }) => {
    if (!isDrillThing(thingId)) counter.inc({ kind }, count);
  });
  lifecycle.add({ stop: () => events.flush() });
  lifecycle.every(FLUSH_MS, () => events.flush());
  lifecycle.every(EXPIRY_MS, () => cluster.leads && events.expire(retention));
  const created = new Map<string, number>();
  changes.follow(thingEdits, 'owned', ({ key, at, change }) => {
    if (change.op !== 'create') return;
    if (created.size === 0) {
      queueMicrotask(() => {
        forgetFormerThings(data, new Map(created)).catch(lifecycle.onError);
        created.clear();
      });
    }
    created.set(key, at);
  });
  return events;
}

/** A deleted thing's events stay for admins, but not for whoever takes its id next. */
async function forgetFormerThings(data: Store, createdAt: ReadonlyMap<string, number>): Promise<void> {
  const among = [...createdAt.keys()].flatMap((id) => EventKind.enum.map((kind) => groupId(kind, id)));
  for await (const page of data.scan(eventGroups, { among })) {
    await data.transact((transaction) => {
      for (const { thingId } of page.map(({ value }) => value))
        if (thingId !== null) forgetEvents(transaction, thingId, createdAt.get(thingId));
    });
  }
}
