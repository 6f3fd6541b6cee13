import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import { record as audit } from '../../core/audit/audit.ts';
import type { ChangeFeed } from '../../core/changes/feed.ts';
import { changesOf } from '../../core/changes/kind.ts';
import type { Excursion } from '../../core/fleet/fleet.ts';
import type { Range } from '../../core/history/schemas.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { standsAt } from '../../core/sites/record.ts';
import type { Reader, Store } from '../../storage/contract/collection.ts';
import { collect } from '../../storage/contract/scan.ts';
import { isOnValue } from './conditions.ts';
import {
  type Firing,
  firingKey,
  firings,
  type Listing,
  listings,
  removals,
  ruleRecords,
  UNTIL,
  watchesKey,
  watchRecords,
} from './record.ts';
import type { Alert, AlertAcknowledgement, AlertPage, AlertQuery } from './schemas.ts';
import type { AlertViews } from './views.ts';

/** Resolved alerts are counted this far beyond the page that was asked for. */
const COUNTED_AHEAD = 5000;

/** What users and the fleet's lists read of alerts. */
export class Alerts {
  readonly #data: Store;
  readonly #changes: ChangeFeed;
  readonly #views: AlertViews;

  constructor({ data, changes }: { readonly data: Store; readonly changes: ChangeFeed }, views: AlertViews) {
    this.#data = data;
    this.#changes = changes;
    this.#views = views;
  }

  async list(principal: Principal, query: AlertQuery): Promise<AlertPage> {
    const { offset = 0, limit = 100 } = query;
    const wanted: Firing[] = [];
    let [total, partial] = [0, false];
    for await (const page of this.#pages(query)) {
      partial = total >= offset + limit + COUNTED_AHEAD && page[0]?.resolvedAt !== null;
      if (partial) break;
      const shown = await this.#data.read((reader) =>
        page.filter(
          (firing) => matches(reader, firing, query) && this.#views.shows(reader, principal, firing),
        ),
      );
      wanted.push(...shown.slice(Math.max(0, offset - total), Math.max(0, offset + limit - total)));
      total += shown.length;
    }
    const items = await this.#data.read((reader) => this.#viewAll(reader, principal, wanted));
    return partial ? { items, total, partial } : { items, total };
  }

  acknowledge(principal: Principal, { ids, note }: AlertAcknowledgement): Promise<Alert[]> {
    return this.#data.transact((transaction) => {
      const found = ids.map((id) => findFiring(transaction, id));
      const changed = found.map((firing, index) => {
        if (!firing || !this.#views.shows(transaction, principal, firing)) {
          const message = `There is no alert ${quote(ids[index] ?? '')} that you may see.`;
          throw new ApiError(404, 'alerts:alert.notfound', message);
        }
        const signed = { by: principal.name, at: transaction.now, note: note || undefined };
        // The first acknowledgement stands, unless a later one adds the note that it lacks.
        const acknowledged = note && !firing.acknowledged?.note ? signed : (firing.acknowledged ?? signed);
        const after = { ...firing, acknowledged };
        transaction.write(firings, firingKey(firing), after);
        audit(transaction, {
          actor: principal.subject,
          action: 'alert.acknowledge',
          thingId: firing.thingId ?? undefined,
          target: firing.ruleId,
          detail: note ? { note } : undefined,
        });
        return after;
      });
      return this.#viewAll(transaction, principal, changed);
    });
  }

  firingOn(reader: Reader, principal: Principal, thingId: string): Firing[] {
    return Object.entries(reader.get(watchRecords, watchesKey(thingId))?.byRule ?? {}).flatMap(
      ([ruleId, { open }]) => {
        const firing =
          open === undefined ? undefined : reader.get(firings, firingKey({ thingId, ruleId, number: open }));
        return firing && matches(reader, firing, {}) && this.#views.shows(reader, principal, firing)
          ? [firing]
          : [];
      },
    );
  }

  async recent(
    principal: Principal,
    { site, since, limit }: { site?: string; since: number; limit: number },
  ): Promise<Firing[]> {
    const query = { site, history: true };
    const isOld = ({ resolvedAt, firedAt }: Firing): boolean => resolvedAt !== null && firedAt < since;
    const found: Firing[] = [];
    let resolved = 0;
    for await (const page of this.#pages(query)) {
      const shown = await this.#data.read((reader) =>
        page.filter(
          (firing) =>
            !isOld(firing) && matches(reader, firing, query) && this.#views.shows(reader, principal, firing),
        ),
      );
      if (page[0]?.resolvedAt !== null) resolved += page.length;
      if (found.push(...shown) >= limit || resolved >= COUNTED_AHEAD || page.some(isOld)) break;
    }
    return found.slice(0, limit);
  }

  removedUntil(): number {
    return this.#data.get(removals, UNTIL) ?? 0;
  }

  async excursions(principal: Principal, thingId: string, { from, to }: Range): Promise<Excursion[]> {
    const all = (await collect(this.#data, firings, { prefix: watchesKey(thingId) }))
      .map(({ value }) => value)
      .filter(({ condition, reason }) => condition.type !== 'security' && reason !== 'withdrawn')
      .filter(({ startedAt, resolvedAt }) => startedAt <= to && (resolvedAt ?? from) >= from);
    const shown = await this.#data.read((reader) =>
      all.filter((firing) => this.#views.shows(reader, principal, firing)),
    );
    return shown.sort((one, other) => one.startedAt - other.startedAt).map(asExcursion);
  }

  follow(listener: () => void): () => void {
    return this.#changes.follow(changesOf(firings), 'all', ({ before, after }) => {
      const isSame =
        before?.resolvedAt === after?.resolvedAt && before?.acknowledged?.at === after?.acknowledged?.at;
      if (!isSame) listener();
    });
  }

  async *firingThings(): AsyncIterable<string[]> {
    const given = new Set<string>();
    for await (const page of this.#pages({ state: 'firing' })) {
      const thingIds = new Set(
        page.flatMap(({ thingId }) => (thingId === null || given.has(thingId) ? [] : thingId)),
      );
      for (const thingId of thingIds) given.add(thingId);
      if (thingIds.size > 0) yield [...thingIds];
    }
  }

  async countFiring(principal: Principal): Promise<number> {
    return (await this.list(principal, { state: 'firing', limit: 0 })).total;
  }

  /** Firing first, then latest first. They may hold more than the query asks for. */
  async *#pages({ state, thingId, history }: AlertQuery): AsyncIterable<Firing[]> {
    if (thingId !== undefined) {
      const found = await collect(this.#data, firings, { prefix: watchesKey(thingId) });
      const rank = ({ resolvedAt }: Firing): number => (resolvedAt === null ? 0 : 1);
      yield found.map(({ value }) => value).sort((a, b) => rank(a) - rank(b) || b.firedAt - a.firedAt);
      return;
    }
    const resolved: Listing = history ? 'past' : 'latest';
    const wanted = state === undefined ? ['open', resolved] : [state === 'firing' ? 'open' : resolved];
    for (const listing of wanted) {
      for await (const page of this.#data.scan(firings, { index: listings, prefix: `${listing}/` })) {
        yield page.map(({ value }) => value);
      }
    }
  }

  #viewAll(reader: Reader, principal: Principal, all: readonly Firing[]): Alert[] {
    return all.flatMap((firing) => this.#views.view(reader, principal, firing) ?? []);
  }
}

function asExcursion(firing: Firing): Excursion {
  const { ruleName, severity, message, startedAt, resolvedAt, peak, acknowledged, condition, reason } =
    firing;
  return {
    ruleName,
    severity,
    message,
    startedAt,
    resolvedAt,
    peak,
    acknowledged,
    series: isOnValue(condition) ? `${condition.feature}/${condition.property}` : undefined,
    limit: condition.type === 'threshold' ? condition.limit : undefined,
    closedBecause: reason === 'recovered' ? undefined : reason?.replaceAll('-', ' '),
    typedBy: firing.typed?.by,
  };
}

/** The alerts of a deleted rule show only in the history. */
function matches(
  reader: Reader,
  firing: Firing,
  { state, thingId, site, ruleId, history }: AlertQuery,
): boolean {
  if (site && !standsAt(reader, firing.thingId, site)) return false;
  if (state !== undefined && (firing.resolvedAt === null) !== (state === 'firing')) return false;
  if ((thingId ?? firing.thingId) !== firing.thingId || (ruleId ?? firing.ruleId) !== firing.ruleId)
    return false;
  return history === true || (!firing.superseded && reader.get(ruleRecords, firing.ruleId) !== undefined);
}

/** By a `firingId`, or the latest by an `id`, which is `ruleId/thingId`. */
function findFiring(reader: Reader, id: string): Firing | undefined {
  const [ruleId = '', thingId, ...more] = id.split('/');
  if (more.length > 0 || thingId === undefined) return reader.get(firings, id);
  const { byRule = {} } = reader.get(watchRecords, watchesKey(thingId)) ?? {};
  const number = Object.hasOwn(byRule, ruleId) ? byRule[ruleId]?.latest : undefined;
  return reader.get(firings, firingKey({ thingId, ruleId, number: number ?? 0 }));
}
