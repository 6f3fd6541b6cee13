import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { First } from '../../base/first.ts';
import { checkKey, quote } from '../../base/json/keys.ts';
import { compileFilter } from '../../base/rql/compile.ts';
import { parseFilter } from '../../base/rql/parse.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { KINDS } from '../../core/events/kinds.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { checkQuota } from '../../core/identity/quota.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import type { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Channels } from '../../outbound/channels/channels.ts';
import type { Reader, Store } from '../../storage/contract/collection.ts';
import { type AlertRecord, alertRecords, isFiring, type RuleRecord, ruleRecords } from './record.ts';
import type { Alert, AlertPage, AlertQuery, AlertRule, RuleInput } from './schemas.ts';
import { type AlertViews, watchedPath } from './views.ts';

const QUOTA = {
  limit: 200,
  code: 'alerts:rules.full',
  noun: 'rules',
  remedy: 'One rule can cover many things.',
};

interface Parts {
  readonly data: Store;
  readonly guard: Guard;
  readonly alertViews: AlertViews;
  readonly channels: Channels;
}

/** What users do with rules and their alerts. */
export class Rules {
  readonly #parts: Parts;
  /** New rules that wait for their commit, and count against the quota meanwhile. */
  readonly #adding = new Set<RuleRecord>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  list(principal: Principal): AlertRule[] {
    const { data, alertViews } = this.#parts;
    return [...data.all(ruleRecords).values()]
      .filter((rule) => alertViews.showsRule(principal, rule))
      .map((rule) => alertViews.viewRule(principal, rule))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  /** Without `id` it makes a new rule. Whoever saves a rule becomes its author, and lends it no more than they may read. */
  async save(principal: Principal, input: RuleInput, id?: string): Promise<AlertRule> {
    const { data, alertViews } = this.#parts;
    const { severity = 'warning', enabled = true } = input;
    const filter = input.filter?.trim() || undefined;
    const rule = { ...input, id: id ?? randomUUID(), filter, severity, enabled, author: principal.name };
    this.#check(principal, rule);
    const saving = data.transact((transaction) => {
      const before = id === undefined ? undefined : this.#find(transaction, principal, id);
      if (!before) {
        const authors = [...data.all(ruleRecords).values(), ...this.#adding].map(({ author }) => author);
        checkQuota(principal, authors, QUOTA);
        this.#adding.add(rule);
      }
      // Old alerts speak of other fields than the rule now names, so its guard would not fit them.
      if (before && subjectOf(before) !== subjectOf(rule)) {
        for (const key of this.#alertIdsOf(rule.id)) transaction.write(alertRecords, key, null);
      }
      transaction.write(ruleRecords, rule.id, rule);
      audit(transaction, { actor: principal.subject, action: 'alert-rule.save', target: rule.name });
    });
    await saving.finally(() => this.#adding.delete(rule));
    return alertViews.viewRule(principal, rule);
  }

  async remove(principal: Principal, id: string): Promise<void> {
    const { data } = this.#parts;
    await data.transact((transaction) => {
      const { name } = this.#find(transaction, principal, id);
      transaction.write(ruleRecords, id, null);
      audit(transaction, { actor: principal.subject, action: 'alert-rule.delete', target: name });
    });
    // Only now can no further alert of this rule be on its way.
    await data.transact((transaction) => {
      for (const key of this.#alertIdsOf(id)) transaction.write(alertRecords, key, null);
    });
  }

  alerts(principal: Principal, { state, thingId, offset = 0, limit = 100 }: AlertQuery): AlertPage {
    const { data, alertViews } = this.#parts;
    const page = new First<AlertRecord>(
      offset + limit,
      (a, b) =>
        Number(isFiring(b)) - Number(isFiring(a)) || (b.episode?.firedAt ?? 0) - (a.episode?.firedAt ?? 0),
    );
    let total = 0;
    for (const alert of data.all(alertRecords).values()) {
      if (thingId !== undefined && alert.thingId !== thingId) continue;
      if (state !== undefined && isFiring(alert) !== (state === 'firing')) continue;
      if (!alertViews.shows(principal, alert)) continue;
      page.offer(alert);
      total++;
    }
    return {
      items: page
        .sorted()
        .slice(offset)
        .flatMap((alert) => alertViews.view(principal, alert) ?? []),
      total,
    };
  }

  async acknowledge(principal: Principal, ids: readonly string[]): Promise<Alert[]> {
    const { data, alertViews } = this.#parts;
    const alerts = await data.transact((transaction) =>
      ids.map((id) => {
        const alert = transaction.get(alertRecords, id);
        if (!alert?.episode || !alertViews.shows(principal, alert)) {
          throw new ApiError(
            404,
            'alerts:alert.notfound',
            `There is no alert ${quote(id)} that you may see.`,
          );
        }
        const acknowledged = alert.episode.acknowledged ?? { by: principal.name, at: transaction.now };
        const after = { ...alert, episode: { ...alert.episode, acknowledged } };
        transaction.write(alertRecords, id, after);
        audit(transaction, {
          actor: principal.subject,
          action: 'alert.acknowledge',
          thingId: alert.thingId ?? undefined,
          target: alert.ruleId,
        });
        return after;
      }),
    );
    return alerts.flatMap((alert) => alertViews.view(principal, alert) ?? []);
  }

  #check(principal: Principal, { condition, thingId, filter, webhookId }: RuleRecord): void {
    const { data, guard, channels } = this.#parts;
    if (filter !== undefined) compileFilter(parseFilter(filter), 'search');
    if (thingId !== undefined && !guard.sees(principal, findThing(data, thingId)))
      throw thingNotFound(thingId);
    if (webhookId !== undefined) channels.find(data, principal, webhookId, 'webhook');
    if (condition.type === 'threshold') watchedPath(condition).forEach(checkKey);
    const quiet =
      condition.type === 'security' ? condition.kinds?.find((kind) => !KINDS[kind].loud) : undefined;
    if (quiet)
      throw new ApiError(
        400,
        'alerts:rule.invalid',
        `Events of the kind ${quiet} are ordinary, and raise no alert.`,
      );
  }

  #find(reader: Reader, principal: Principal, id: string): RuleRecord {
    const rule = reader.get(ruleRecords, id);
    if (rule && this.#parts.alertViews.showsRule(principal, rule)) return rule;
    throw new ApiError(404, 'alerts:rule.notfound', 'There is no rule with this id that you may see.');
  }

  #alertIdsOf(ruleId: string): string[] {
    return [...this.#parts.data.all(alertRecords).keys()].filter((key) => key.startsWith(`${ruleId}/`));
  }
}

function subjectOf({ condition, filter }: RuleRecord): string {
  return JSON.stringify([condition.type === 'threshold' ? watchedPath(condition) : condition.type, filter]);
}
