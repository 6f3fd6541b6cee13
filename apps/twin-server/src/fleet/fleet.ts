import type { Principal } from '../access/principal.ts';
import { type AlertRecord, alertRecords, isFiring } from '../alerts/record.ts';
import type { AlertViews } from '../alerts/views.ts';
import { type EventGroup, eventGroups, isOpen } from '../events/record.ts';
import type { Guard } from '../policies/guard.ts';
import { createMatcher } from '../search/matcher.ts';
import type { Search } from '../search/search.ts';
import type { Store } from '../store/collection.ts';
import { findThing } from '../things/record.ts';
import { ByThing } from './by-thing.ts';
import { Member } from './member.ts';
import { Roster } from './roster.ts';
import type { Selection, StatusFilter } from './schemas.ts';

type Matcher = (member: Member) => boolean;

export interface FleetParts {
  readonly data: Store;
  readonly vault: Store;
  readonly guard: Guard;
  readonly search: Search;
  readonly alertViews: AlertViews;
}

/** Every thing, as each user may see it. */
export class Fleet {
  readonly openEvents: ByThing<EventGroup>;
  readonly firingAlerts: ByThing<AlertRecord>;
  readonly #parts: FleetParts;
  readonly #roster: Roster;

  constructor(parts: FleetParts) {
    this.#parts = parts;
    this.#roster = new Roster(parts);
    this.openEvents = new ByThing(parts.data, eventGroups, isOpen);
    this.firingAlerts = new ByThing(parts.data, alertRecords, isFiring);
  }

  member(principal: Principal, thingId: string): Member | undefined {
    const twin = findThing(this.#parts.data, thingId);
    const scope = this.#parts.guard.rights(principal, twin).readThing;
    return twin && scope.any ? new Member(this.#roster, twin, scope) : undefined;
  }

  /** Visits the selected things that the user may see, and lets other work in between. */
  async scan(principal: Principal, selection: Selection, visit: (member: Member) => void): Promise<void> {
    const matchers = this.#matchers(principal, selection);
    await this.#parts.search.sight.forEach(principal, (twin, scope) => {
      const member = new Member(this.#roster, twin, scope);
      if (matchers.every((matches) => matches(member))) visit(member);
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

  #matchers(principal: Principal, { thingIds, q, filter, status }: Selection): Matcher[] {
    const named = thingIds && new Set(thingIds);
    const words = q?.toLowerCase().match(/\S+/g);
    const passes = filter?.trim() ? createMatcher(this.#parts.guard, principal, { filter }) : undefined;
    const matchers: Matcher[] = [];
    if (named) matchers.push(({ thingId }) => named.has(thingId));
    if (status) matchers.push(this.#statusMatcher(principal, status));
    if (words) matchers.push(({ searchText }) => words.every((word) => searchText.includes(word)));
    if (passes) matchers.push(({ twin, scope }) => passes(twin, scope) !== undefined);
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
