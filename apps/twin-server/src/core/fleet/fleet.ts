import { clock } from '../../base/time/clock.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Store } from '../../storage/contract/store.ts';
import { eventGroups, openEvents } from '../events/record.ts';
import type { Range } from '../history/schemas.ts';
import type { Principal } from '../identity/principal.ts';
import { createMatcher } from '../search/matcher.ts';
import type { Walker } from '../search/walker.ts';
import { isWithin } from '../sites/record.ts';
import { Guard } from '../twins/guard.ts';
import { findThing } from '../twins/record.ts';
import { type HistorySource, NO_HISTORY } from './history.ts';
import type { Selection, StatusFilter } from './schemas.ts';
import { wordMatcher } from './search-text.ts';
import { VisibleThing } from './visible-thing.ts';

export interface AlertSummary {
  readonly thingId: string | null;
  readonly ruleName: string;
  readonly severity: 'warning' | 'critical';
  readonly condition: { readonly type: string; readonly feature?: string; readonly property?: string };
  readonly message: string;
  readonly firedAt: number;
  readonly resolvedAt: number | null;
  readonly acknowledged?: { readonly note?: string | undefined } | null | undefined;
}

/** One time that a rule on a thing's readings fired, as a report tells it. */
export interface Excursion extends Pick<AlertSummary, 'ruleName' | 'severity' | 'message' | 'resolvedAt'> {
  readonly startedAt: number;
  /** The `feature/property` that the rule watches, and the limit that it sets on the value. */
  readonly series?: string | undefined;
  readonly limit?: number | undefined;
  readonly peak: number | null;
  /** Set if it was closed though the value may not have recovered, as when its rule was deleted. */
  readonly closedBecause?: string | undefined;
  /** The user who wrote the watched value in the device's place. */
  readonly typedBy?: string | undefined;
  readonly acknowledged?:
    | { readonly by: string; readonly at: number; readonly note?: string }
    | null
    | undefined;
}

/** The alerts that a user may see. */
export interface AlertSource {
  firingOn(reader: Reader, principal: Principal, thingId: string): readonly AlertSummary[];
  /** Those that fire, then those that fired after `since`, latest first. */
  recent(
    principal: Principal,
    query: { site?: string; since: number; limit: number },
  ): Promise<AlertSummary[]>;
  /** Tells of each alert that fires, ends or is acknowledged, whoever may see it. Returns the way to stop. */
  follow(listener: () => void): () => void;
  /** Those of one thing that reach into a range, earliest first. */
  excursions(principal: Principal, thingId: string, range: Range): Promise<Excursion[]>;
  /** When the last alert ended that has been removed for its age or for room, or 0. */
  removedUntil(): number;
  /** Pages of the things on which an alert fires, whoever may see it. */
  firingThings(): AsyncIterable<string[]>;
  countFiring(principal: Principal): Promise<number>;
}

const NO_ALERTS: AlertSource = {
  firingOn: () => [],
  recent: async () => [],
  follow: () => () => undefined,
  excursions: async () => [],
  removedUntil: () => 0,
  async *firingThings() {},
  countFiring: async () => 0,
};

/** Every thing, as each user may see it. */
export class Fleet {
  /** The alerts feature puts its own here. */
  alerts: AlertSource = NO_ALERTS;
  /** And so does the history feature. */
  history: HistorySource = NO_HISTORY;
  readonly #data: Store;
  readonly #walker: Walker;

  constructor(data: Store, walker: Walker) {
    this.#data = data;
    this.#walker = walker;
  }

  /** Then a walk through every thing is quick, however many there are. */
  get isInMemory(): boolean {
    return this.#walker.isInMemory;
  }

  /** The result reads through `reader`, so use it only within the function that got that. */
  find(reader: Reader, principal: Principal, thingId: string): VisibleThing | undefined {
    const twin = findThing(reader, thingId);
    const scope = new Guard(reader).rights(principal, twin).readThing;
    return twin && scope.any ? new VisibleThing(reader, twin, scope) : undefined;
  }

  /**
   * Pages of what `describe` makes of the selected things that the user may see: by id, unless things are
   * in memory. It may run again, as the work of `Store.read` may.
   */
  async *pages<Item>(
    principal: Principal,
    { thingIds, except, q, filter: rql, status, site, type, firmware }: Selection,
    describe: (visible: VisibleThing, reader: Reader) => Item | undefined,
    signal?: AbortSignal,
  ): AsyncGenerator<Item[]> {
    const { filter, match } = createMatcher({ filter: rql?.trim() ? rql : undefined });
    const hasWords = q?.trim() ? wordMatcher(q) : undefined;
    const excepted = except && new Set(except);
    const hasStatus = status && (await this.#statusMatcher(principal, status));
    const pages = this.#walker.pages(principal, { filter, thingIds, signal }, (twin, scope) => {
      const { thingId } = twin.thing;
      const thing = excepted?.has(thingId) ? undefined : match(twin, scope);
      return thing && (hasWords?.(thingId, thing) ?? true) ? { twin, scope } : undefined;
    });
    for await (const page of pages) {
      yield await this.#data.readFast((reader) => {
        const items: Item[] = [];
        for (const { twin, scope } of page) {
          const visible = new VisibleThing(reader, twin, scope);
          const isSelected =
            (!site || isWithin(reader, visible.site?.id, site)) &&
            (!type || visible.type?.id === type) &&
            (!firmware || visible.link?.firmware === firmware) &&
            (!hasStatus || hasStatus(visible, reader));
          const item = isSelected ? describe(visible, reader) : undefined;
          if (item !== undefined) items.push(item);
        }
        return items;
      });
    }
  }

  async selectIds(principal: Principal, selection: Selection): Promise<string[]> {
    const ids: string[] = [];
    for await (const page of this.pages(principal, selection, ({ thingId }) => thingId)) ids.push(...page);
    return ids;
  }

  /** The things with an open event or a firing alert, which spares looking for those of every other. */
  async flaggedThings(): Promise<ReadonlySet<string | null>> {
    const ids = new Set<string | null>();
    for await (const page of this.#data.scan(eventGroups, { index: openEvents }))
      for (const { value } of page) ids.add(value.thingId);
    for await (const page of this.alerts.firingThings()) for (const thingId of page) ids.add(thingId);
    return ids;
  }

  async #statusMatcher(
    principal: Principal,
    wanted: StatusFilter,
  ): Promise<(visible: VisibleThing, reader: Reader) => boolean> {
    const now = clock.now();
    if (wanted === 'fault') return (visible) => visible.faults.length > 0;
    if (wanted === 'simulated') return (visible) => visible.device?.simulated === true;
    if (wanted !== 'attention') return (visible) => visible.status(now) === wanted;
    const flagged = await this.flaggedThings();
    return (visible, reader) =>
      visible.status(now) === 'offline' ||
      visible.faults.length > 0 ||
      visible.isMutedBySharedPolicy ||
      (flagged.has(visible.thingId) &&
        visible.openEvents.length + this.alerts.firingOn(reader, principal, visible.thingId).length > 0);
  }
}
