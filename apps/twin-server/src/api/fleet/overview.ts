import { First } from '../../base/first.ts';
import { KINDS } from '../../core/events/kinds.ts';
import { concern, seesFleet } from '../../core/events/views.ts';
import type { Fleet } from '../../core/fleet/fleet.ts';
import type { DeviceStatus } from '../../core/fleet/schemas.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { RateMeter } from './rate.ts';
import type { AttentionItem, Overview } from './schemas.ts';

const ATTENTION_SHOWN = 20;
const URGENCY: AttentionItem['reason'][] = ['alert', 'security', 'fault', 'offline'];

interface Parts {
  readonly data: Reader;
  readonly fleet: Fleet;
  readonly rate: RateMeter;
}

export async function overviewFor({ data, fleet, rate }: Parts, principal: Principal): Promise<Overview> {
  const now = Date.now();
  const counts = {
    online: 0,
    asleep: 0,
    offline: 0,
    'never-seen': 0,
    revoked: 0,
    'no-device': 0,
    fault: 0,
    attention: 0,
    simulated: 0,
  };
  const attention = new First<AttentionItem>(ATTENTION_SHOWN, moreUrgent);
  let total = 0;
  await fleet.scan(principal, {}, (visible) => {
    const { device, faults } = visible;
    const status = visible.status(now);
    total++;
    counts[status]++;
    if (faults.length > 0) counts.fault++;
    if (device?.simulated) counts.simulated++;
    const trouble = troubleOf(fleet, principal, visible, { status, faults });
    if (!trouble) return;
    counts.attention++;
    attention.offer({ thingId: visible.thingId, name: visible.name, ...trouble });
  });
  const seesRate = seesFleet(principal);
  return {
    total,
    counts,
    openEvents: fleet.openEvents.all().filter(({ thingId }) => concern(data, principal, thingId) !== 'none')
      .length,
    firingAlerts: fleet.alerts.countFiring(principal),
    attention: attention.sorted(),
    readingsPerSecond: seesRate ? rate.current : null,
    rate: seesRate ? rate.samples : [],
  };
}

function troubleOf(
  fleet: Fleet,
  principal: Principal,
  visible: VisibleThing,
  { status, faults }: { status: DeviceStatus; faults: readonly string[] },
): Pick<AttentionItem, 'reason' | 'message' | 'since'> | undefined {
  const [alert] = fleet.alerts.firingOn(principal, visible.thingId);
  if (alert) return { reason: 'alert', message: alert.message, since: alert.firedAt };
  const event = fleet.eventsOf(visible).at(-1);
  if (event) return { reason: 'security', message: KINDS[event.kind].title, since: event.lastAt };
  if (faults.length > 0) return { reason: 'fault', message: `Sensor fault in ${faults[0]}`, since: null };
  return status === 'offline'
    ? { reason: 'offline', message: 'Offline', since: visible.twin.lastSeen }
    : undefined;
}

function moreUrgent(a: AttentionItem, b: AttentionItem): number {
  return URGENCY.indexOf(a.reason) - URGENCY.indexOf(b.reason) || (b.since ?? 0) - (a.since ?? 0);
}
