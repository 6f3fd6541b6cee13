import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { checkKey } from '../../base/json/keys.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { compileFilter } from '../../base/rql/compile.ts';
import { parseFilter } from '../../base/rql/parse.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { KINDS } from '../../core/events/kinds.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { Quota } from '../../core/identity/quota.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { Guard } from '../../core/twins/guard.ts';
import { propertyPath } from '../../core/twins/property-path.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Channels } from '../../outbound/channels/channels.ts';
import type { Reader, Store } from '../../storage/contract/collection.ts';
import { desiredPath, resourceOf } from './actions.ts';
import { isOnValue } from './conditions.ts';
import { type RuleRecord, ruleRecords } from './record.ts';
import type { AlertRule, RuleInput } from './schemas.ts';
import type { AlertViews } from './views.ts';

const QUOTA = {
  limit: 200,
  code: 'alerts:rules.full',
  noun: 'rules',
  remedy: 'One rule can cover many things.',
};
const MAX_ACTION_BYTES = 4000;

interface Parts {
  readonly data: Store;
  readonly views: AlertViews;
  readonly channels: Channels;
}

/** What users do with rules. The engine hears of each change, and closes the alerts that it ends. */
export class Rules {
  readonly #parts: Parts;
  readonly #quota = new Quota(QUOTA);

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  list(principal: Principal): Promise<AlertRule[]> {
    const { data, views } = this.#parts;
    return data.read((reader) =>
      [...data.all(ruleRecords).values()]
        .filter((rule) => views.showsRule(reader, principal, rule))
        .map((rule) => views.viewRule(reader, principal, rule))
        .sort((a, b) => a.name.localeCompare(b.name)),
    );
  }

  add(principal: Principal, input: RuleInput): Promise<AlertRule> {
    const stored = [...this.#parts.data.all(ruleRecords)].map(([id, { author }]) => [id, author] as const);
    const id = randomUUID();
    return this.#quota.admit(principal, id, stored, () => this.#save(principal, id, input, true));
  }

  replace(principal: Principal, id: string, input: RuleInput): Promise<AlertRule> {
    return this.#save(principal, id, input, false);
  }

  remove(principal: Principal, id: string): Promise<void> {
    return this.#parts.data.transact((transaction) => {
      const { name } = this.#find(transaction, principal, id);
      transaction.write(ruleRecords, id, null);
      audit(transaction, { actor: principal.subject, action: 'alert-rule.delete', target: name });
    });
  }

  /** Whoever saves a rule becomes its author, and lends it no more than they may read and do. */
  async #save(principal: Principal, id: string, input: RuleInput, isNew: boolean): Promise<AlertRule> {
    const { data, views } = this.#parts;
    const { severity = 'warning', enabled = true } = input;
    const filter = input.filter?.trim() || undefined;
    const draft = { ...input, id, filter, severity, enabled, author: principal.name };
    checkForm(draft);
    return data.transact((transaction) => {
      this.#checkRights(transaction, principal, draft);
      const before = isNew ? undefined : this.#find(transaction, principal, id);
      const judgesAlike = before && judgingOf(before) === judgingOf(draft);
      const rule = { ...draft, since: judgesAlike ? before.since : transaction.now };
      transaction.write(ruleRecords, id, rule);
      audit(transaction, { actor: principal.subject, action: 'alert-rule.save', target: rule.name });
      return views.viewRule(transaction, principal, rule);
    });
  }

  #checkRights(reader: Reader, principal: Principal, rule: RuleRecord): void {
    const { channels } = this.#parts;
    const { thingId, webhookId, channelIds = [], escalations = [], actions = [] } = rule;
    const guard = new Guard(reader);
    if (thingId !== undefined && !guard.sees(principal, findThing(reader, thingId)))
      throw thingNotFound(thingId);
    if (webhookId !== undefined) channels.find(reader, principal, webhookId, 'webhook');
    for (const id of [...channelIds, ...escalations.flatMap((step) => step.channelIds)]) {
      channels.find(reader, principal, id);
    }
    for (const action of actions) {
      const target = action.thingId ?? thingId;
      if (target !== undefined) guard.require(principal, target, 'WRITE', resourceOf(action));
    }
  }

  #find(reader: Reader, principal: Principal, id: string): RuleRecord {
    const rule = reader.get(ruleRecords, id);
    if (rule && this.#parts.views.showsRule(reader, principal, rule)) return rule;
    throw new ApiError(404, 'alerts:rule.notfound', 'There is no rule with this id that you may see.');
  }
}

function checkForm({ condition, filter, actions = [] }: RuleRecord): void {
  const invalid = (message: string): ApiError => new ApiError(400, 'alerts:rule.invalid', message);
  if (filter !== undefined) compileFilter(parseFilter(filter), 'search');
  const paths = actions.flatMap((action) => (action.type === 'desired' ? [desiredPath(action)] : []));
  for (const path of isOnValue(condition) ? [propertyPath(condition), ...paths] : paths) {
    if (path.length < 4) throw invalid('A property needs a name.');
    path.forEach(checkKey);
  }
  const quiet =
    condition.type === 'security' ? condition.kinds?.find((kind) => !KINDS[kind].loud) : undefined;
  if (quiet) throw invalid(`Events of the kind ${quiet} are ordinary, and raise no alert.`);
  if (Buffer.byteLength(stringifyJson(actions)) > MAX_ACTION_BYTES) {
    throw invalid(`A rule's actions can take at most ${MAX_ACTION_BYTES} bytes.`);
  }
}

function judgingOf({ condition, filter, thingId, enabled }: RuleRecord): string {
  return JSON.stringify([Object.entries(condition).sort(), filter, thingId, enabled]);
}
