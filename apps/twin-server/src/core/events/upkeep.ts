import { Counter } from 'prom-client';
import type { Foundation } from '../../storage/foundation.ts';
import type { ChangeFeed } from '../changes/feed.ts';
import type { Retention } from '../retention/retention.ts';
import { thingEdits } from '../twins/changes.ts';
import { isDrillThing } from './drill.ts';
import { SecurityEvents } from './events.ts';
import { forgetEvents } from './record.ts';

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
  // A deleted thing's events stay for admins, but not for whoever takes its id next.
  changes.follow(thingEdits, 'owned', ({ key, at, change }) => {
    if (change.op !== 'create') return;
    data.transact((transaction) => forgetEvents(transaction, key, at)).catch(lifecycle.onError);
  });
  return events;
}
