import type { Principal } from '../access/principal.ts';
import { type AlertRecord, alertRecords, isFiring } from '../alerts/record.ts';
import type { AlertViews } from '../alerts/views.ts';
import { type EventGroup, eventGroups, isOpen } from '../events/record.ts';
import type { Guard } from '../policies/guard.ts';
import { createMatcher } from '../search/matcher.ts';
import { Slices } from '../search/slices.ts';
import type { Store } from '../store/collection.ts';
import { isLive, type ThingRecord, things } from '../things/record.ts';
import { ByThing } from './by-thing.ts';
import { type Matcher, wordMatcher } from './matching.ts';
import { Member } from './member.ts';
import type { Selection, StatusFilter } from './schemas.ts';

export interface FleetParts {
  readonly data: Store;
  readonly vault: Store;
  readonly guard: Guard;
  readonly alertViews: AlertViews;
}

/** Every thing, as each user may see it. */
export class Fleet {
  readonly openEvents: ByThing<EventGroup>;
  readonly firingAlerts: ByThing<AlertRecord>;
  readonly #parts: FleetParts;
  readonly #slices = new Slices();

  constructor(parts: FleetParts) {
    this.#parts = parts;
    this.openEvents = new ByThing(parts.data, eventGroups, isOpen);
    this.firingAlerts = new ByThing(parts.data, alertRecords, isFiring);
  }

  member(principal: Principal, thingId: string): Member | undefined {
    return this.#memberOf(principal, this.#parts.data.get(things, thingId));
  }

  /** Visits the selected things that the user may see, and lets other work in between. */
  async scan(principal: Principal, selection: Selection, visit: (member: Member) => void): Promise<void> {
    const { thingIds, filter } = selection;
    const all = this.#parts.data.all(things);
    const records = thingIds ? [...new Set(thingIds)].map((id) => all.get(id)) : all.values();
    const matchers = this.#matchers(principal, selection);
    const passesFilter = filter?.trim() ? createMatcher(this.#parts.guard, principal, { filter }) : undefined;
    await this.#slices.forEach(records, (record) => {
      if (!isLive(record) || (passesFilter && !passesFilter(record))) return;
      const member = this.#memberOf(principal, record);
      if (member && matchers.every((matches) => matches(member))) visit(member);
    });
  }

  async selectIds(principal: Principal, selection: Selection): Promise<string[]> {
    const ids: string[] = [];
    await this.scan(principal, selection, ({ thingId }) => ids.push(thingId));
    return ids;
  }

  eventsOf(member: Member): readonly EventGroup[] {
    return member.scope.here ? this.openEvents.of(member.thingId) : [];
  }

  alertsOf(principal: Principal, member: Member): readonly AlertRecord[] {
    const firing = this.firingAlerts.of(member.thingId);
    return firing.length === 0
      ? firing
      : firing.filter((alert) => this.#parts.alertViews.shows(principal, alert));
  }

  #memberOf(principal: Principal, record: ThingRecord | undefined): Member | undefined {
    if (!isLive(record)) return undefined;
    const scope = this.#parts.guard.rights(principal, record).readThing;
    return scope.any ? new Member(this.#parts, record, scope) : undefined;
  }

  #matchers(principal: Principal, { q, status }: Selection): Matcher[] {
    const matchers: Matcher[] = [];
    if (q) matchers.push(wordMatcher(q));
    if (status) matchers.push(this.#statusMatcher(principal, status));
    return matchers;
  }

  #statusMatcher(principal: Principal, wanted: StatusFilter): Matcher {
    const now = Date.now();
    if (wanted === 'fault') return (member) => member.faults.length > 0;
    if (wanted === 'simulated') return (member) => member.device?.simulated === true;
    if (wanted !== 'attention') return (member) => member.status(now) === wanted;
    return (member) =>
      member.status(now) === 'offline' ||
      member.faults.length > 0 ||
      this.eventsOf(member).length > 0 ||
      this.alertsOf(principal, member).length > 0;
  }
}
