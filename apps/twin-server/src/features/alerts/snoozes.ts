import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { compileFilter } from '../../base/rql/compile.ts';
import { parseFilter } from '../../base/rql/parse.ts';
import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { concern, isFleetWide } from '../../core/events/views.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import { Quota } from '../../core/identity/quota.ts';
import type { Users } from '../../core/identity/users.ts';
import { createMatcher } from '../../core/search/matcher.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import { type Reader, records, type Store } from '../../storage/contract/collection.ts';
import { type Firing, ruleRecords } from './record.ts';
import type { Snooze, SnoozeInput } from './schemas.ts';

const QUOTA = {
  limit: 200,
  code: 'alerts:snoozes.full',
  noun: 'snoozes',
  remedy: 'One snooze can cover many things.',
};

export const snoozeRecords = records<Snooze>('alert-snoozes');

/** A snooze holds back messages and actions for a time of maintenance. The alerts are still kept. */
export class Snoozes {
  readonly #data: Store;
  readonly #users: Users;
  readonly #quota = new Quota(QUOTA);

  constructor({ data, users }: { readonly data: Store; readonly users: Users }) {
    this.#data = data;
    this.#users = users;
  }

  /** Zero if no snooze covers the firing. */
  remainingMs(reader: Reader, firing: Firing): number {
    const covering = this.#running().filter((snooze) => this.#covers(reader, snooze, firing));
    return Math.max(0, ...covering.map(({ until, at }) => clock.until(until, at)));
  }

  list(principal: Principal): Promise<Snooze[]> {
    return this.#data.read((reader) =>
      this.#running()
        .filter((snooze) => this.#shows(reader, principal, snooze))
        .sort((a, b) => a.until - b.until),
    );
  }

  add(principal: Principal, input: SnoozeInput): Promise<Snooze> {
    const id = randomUUID();
    const running = this.#running().map((snooze) => [snooze.id, snooze.by] as const);
    return this.#quota.admit(principal, id, running, () => this.#save(principal, id, input));
  }

  #save(principal: Principal, id: string, { forSeconds, ...input }: SnoozeInput): Promise<Snooze> {
    const { ruleId, thingId } = input;
    const filter = input.filter?.trim() || undefined;
    if (filter !== undefined) compileFilter(parseFilter(filter), 'search');
    return this.#data.transact((transaction) => {
      if (thingId !== undefined) new Guard(transaction).require(principal, thingId, 'WRITE', 'thing:/');
      if (ruleId !== undefined && !transaction.get(ruleRecords, ruleId)) {
        throw new ApiError(404, 'alerts:rule.notfound', 'There is no rule with this id.');
      }
      const at = transaction.now;
      const snooze = {
        id,
        ...input,
        filter,
        by: principal.name,
        at,
        until: at + Math.round(forSeconds * 1000),
      };
      transaction.write(snoozeRecords, id, snooze);
      const detail = { ruleId, filter, forSeconds, note: input.note };
      audit(transaction, { actor: principal.subject, action: 'alert.snooze', thingId, detail });
      return snooze;
    });
  }

  end(principal: Principal, id: string): Promise<void> {
    return this.#data.transact((transaction) => {
      const snooze = transaction.get(snoozeRecords, id);
      if (!snooze || !this.#shows(transaction, principal, snooze)) {
        throw new ApiError(
          404,
          'alerts:snooze.notfound',
          'There is no snooze with this id that you may see.',
        );
      }
      transaction.write(snoozeRecords, id, null);
      audit(transaction, { actor: principal.subject, action: 'alert.unsnooze', thingId: snooze.thingId });
    });
  }

  #running(): Snooze[] {
    return [...this.#data.all(snoozeRecords).values()].filter(({ until, at }) => clock.until(until, at) > 0);
  }

  #shows(reader: Reader, principal: Principal, { by, thingId }: Snooze): boolean {
    if (by === principal.name || hasRole(principal, 'admin')) return true;
    return thingId === undefined ? isFleetWide(principal) : concern(reader, principal, thingId) !== 'none';
  }

  #covers(reader: Reader, { ruleId, thingId, filter, by }: Snooze, firing: Firing): boolean {
    if ((ruleId ?? firing.ruleId) !== firing.ruleId || (thingId ?? firing.thingId) !== firing.thingId)
      return false;
    const maker = this.#users.principal(by);
    if (!maker || concern(reader, maker, firing.thingId) !== 'handle') return false;
    if (filter === undefined) return true;
    const twin = firing.thingId === null ? undefined : findThing(reader, firing.thingId);
    if (!twin) return false;
    const scope = new Guard(reader).rights(maker, twin).readThing;
    try {
      return createMatcher({ filter }).match(twin, scope) !== undefined;
    } catch {
      // A filter that is too costly for this twin must not keep its alert from being told.
      return false;
    }
  }
}
