import { First } from '../../base/first.ts';
import { clock } from '../../base/time/clock.ts';
import { KINDS } from '../../core/events/kinds.ts';
import { eventGroups, openEvents } from '../../core/events/record.ts';
import { concern } from '../../core/events/views.ts';
import type { Fleet } from '../../core/fleet/fleet.ts';
import { StatusFilter } from '../../core/fleet/schemas.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Store } from '../../storage/contract/store.ts';
import type { AttentionItem, Overview } from './schemas.ts';

const ATTENTION_SHOWN = 20;
const URGENCY: AttentionItem['reason'][] = ['alert', 'muted', 'security', 'fault', 'offline'];

type Trouble = Pick<AttentionItem, 'reason' | 'message' | 'since'>;
type Urgent = Trouble & { readonly thingId: string };

const MUTED: Trouble = {
  reason: 'muted',
  message: 'Its policy does not let it write, so its readings are dropped',
  since: null,
};

/** One count of all that a user may see. Its figures grow while it runs. */
export class Census {
  readonly startedAt = clock.now();
  readonly counts = Object.fromEntries(StatusFilter.enum.map((name) => [name, 0])) as Overview['counts'];
  total = 0;
  openEvents = 0;
  firingAlerts = 0;
  readonly #data: Store;
  readonly #fleet: Fleet;
  readonly #principal: Principal;
  readonly #site: string | undefined;
  readonly #urgent = new First<Urgent>(ATTENTION_SHOWN, moreUrgent);

  constructor({ data, fleet }: { data: Store; fleet: Fleet }, principal: Principal, site?: string) {
    this.#site = site;
    this.#data = data;
    this.#fleet = fleet;
    this.#principal = principal;
  }

  async run(signal: AbortSignal): Promise<void> {
    const [fleet, principal, { counts }] = [this.#fleet, this.#principal, this];
    const site = this.#site;
    if (!site) await this.#countFlags();
    const flagged = await fleet.flaggedThings();
    const describe = (visible: VisibleThing, reader: Reader) => {
      const { thingId, faults, device } = visible;
      const status = visible.status(clock.now());
      const trouble =
        (flagged.has(thingId) && this.#flagOn(reader, visible)) || troubleOf(visible, faults, status);
      const isCounted = site && flagged.has(thingId);
      const events = isCounted ? visible.openEvents.length : 0;
      const alerts = isCounted ? fleet.alerts.firingOn(reader, principal, thingId).length : 0;
      return {
        thingId,
        status,
        trouble,
        events,
        alerts,
        hasFault: faults.length > 0,
        isSimulated: device?.simulated,
      };
    };
    for await (const page of fleet.pages(principal, { site }, describe, signal)) {
      for (const { thingId, status, trouble, events, alerts, hasFault, isSimulated } of page) {
        this.openEvents += events;
        this.firingAlerts += alerts;
        counts[status]++;
        if (hasFault) counts.fault++;
        if (isSimulated) counts.simulated++;
        if (!trouble) continue;
        counts.attention++;
        this.#urgent.offer({ thingId, ...trouble });
      }
      this.total += page.length;
    }
  }

  /** The most urgent things that it found, as they are now and as far as the user may still see them. */
  attention(reader: Reader): AttentionItem[] {
    const items = this.#urgent.sorted().flatMap(({ thingId }) => {
      const visible = this.#fleet.find(reader, this.#principal, thingId);
      if (!visible) return [];
      const trouble =
        this.#flagOn(reader, visible) ?? troubleOf(visible, visible.faults, visible.status(clock.now()));
      return trouble ? { thingId, name: visible.name, ...trouble } : [];
    });
    return items.sort(moreUrgent);
  }

  /** Of the whole fleet, with those that concern no thing. */
  async #countFlags(): Promise<void> {
    const [data, fleet, principal] = [this.#data, this.#fleet, this.#principal];
    this.firingAlerts = await fleet.alerts.countFiring(principal);
    for await (const page of data.scan(eventGroups, { index: openEvents })) {
      this.openEvents += await data.read(
        (reader) => page.filter(({ value }) => concern(reader, principal, value.thingId) !== 'none').length,
      );
    }
  }

  #flagOn(reader: Reader, visible: VisibleThing): Trouble | undefined {
    const [alert] = this.#fleet.alerts.firingOn(reader, this.#principal, visible.thingId);
    const event = visible.openEvents.toSorted((one, other) => one.lastAt - other.lastAt).at(-1);
    if (alert) return { reason: 'alert', message: alert.message, since: alert.firedAt };
    if (visible.isMuted) return MUTED;
    return event && { reason: 'security', message: KINDS[event.kind].title, since: event.lastAt };
  }
}

function troubleOf(
  { twin, isMutedBySharedPolicy }: VisibleThing,
  faults: readonly string[],
  status: StatusFilter,
): Trouble | undefined {
  if (isMutedBySharedPolicy) return MUTED;
  if (faults.length > 0) return { reason: 'fault', message: `Sensor fault in ${faults[0]}`, since: null };
  return status === 'offline' ? { reason: 'offline', message: 'Offline', since: twin.lastSeen } : undefined;
}

function moreUrgent(a: Trouble, b: Trouble): number {
  return URGENCY.indexOf(a.reason) - URGENCY.indexOf(b.reason) || (b.since ?? 0) - (a.since ?? 0);
}
