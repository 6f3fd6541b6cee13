import type { Store } from '../../storage/contract/collection.ts';
import { type EventGroup, eventGroups, isOpen } from '../events/record.ts';
import type { Principal } from '../identity/principal.ts';
import { createMatcher } from '../search/matcher.ts';
import type { Search } from '../search/search.ts';
import type { Guard } from '../twins/guard.ts';
import { findThing } from '../twins/record.ts';
import { ByThing } from './by-thing.ts';
import { FactCache } from './fact-cache.ts';
import type { Selection, StatusFilter } from './schemas.ts';
import { VisibleThing } from './visible-thing.ts';

type Matcher = (visible: VisibleThing) => boolean;

/** The firing alerts that a user may see. */
export interface AlertSource {
  firingOn(principal: Principal, thingId: string): readonly { message: string; firedAt: number }[];
  countFiring(principal: Principal): number;
}

const NO_ALERTS: AlertSource = { firingOn: () => [], countFiring: () => 0 };

export interface FleetParts {
  readonly data: Store;
  readonly vault: Store;
  readonly guard: Guard;
  readonly search: Search;
}

/** Every thing, as each user may see it. */
export class Fleet {
  readonly openEvents: ByThing<EventGroup>;
  /** The alerts feature puts its own here. */
  alerts: AlertSource = NO_ALERTS;
  readonly #parts: FleetParts;
  readonly #facts: FactCache;

  constructor(parts: FleetParts) {
    this.#parts = parts;
    this.#facts = new FactCache(parts);
    this.openEvents = new ByThing(parts.data, eventGroups, isOpen);
  }

  find(principal: Principal, thingId: string): VisibleThing | undefined {
    const twin = findThing(this.#parts.data, thingId);
    const scope = this.#parts.guard.rights(principal, twin).readThing;
    return twin && scope.any ? new VisibleThing(this.#facts, twin, scope) : undefined;
  }

  /** Visits the selected things that the user may see, and lets other work in between. */
  async scan(
    principal: Principal,
    selection: Selection,
    visit: (visible: VisibleThing) => void,
  ): Promise<void> {
    const matchers = this.#matchers(principal, selection);
    await this.#parts.search.visibility.forEach(principal, (twin, scope) => {
      const visible = new VisibleThing(this.#facts, twin, scope);
      if (matchers.every((matches) => matches(visible))) visit(visible);
    });
  }

  async selectIds(principal: Principal, selection: Selection): Promise<string[]> {
    const ids: string[] = [];
    await this.scan(principal, selection, ({ thingId }) => ids.push(thingId));
    return ids;
  }

  eventsOf(visible: VisibleThing): readonly EventGroup[] {
    return visible.scope.here ? this.openEvents.of(visible.thingId) : [];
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
    if (wanted === 'fault') return (visible) => visible.faults.length > 0;
    if (wanted === 'simulated') return (visible) => visible.device?.simulated === true;
    if (wanted !== 'attention') return (visible) => visible.status(now) === wanted;
    return (visible) =>
      visible.status(now) === 'offline' ||
      visible.faults.length > 0 ||
      this.eventsOf(visible).length > 0 ||
      this.alerts.firingOn(principal, visible.thingId).length > 0;
  }
}
