import { splitPath } from '../../base/json/pointer.ts';
import { fieldsOf } from '../../base/rql/compile.ts';
import { parseFilter } from '../../base/rql/parse.ts';
import { concern, isFleetWide } from '../../core/events/views.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import type { Users } from '../../core/identity/users.ts';
import { type Guard, OPEN_FIELDS } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { type AlertRecord, alertId, type Episode, type RuleRecord, ruleRecords } from './record.ts';
import type { Alert, AlertRule, ThresholdCondition } from './schemas.ts';

export function watchedPath({ feature, property }: ThresholdCondition): string[] {
  return ['features', feature, 'properties', ...splitPath(property)];
}

const fieldsByRule = new WeakMap<RuleRecord, string[][]>();

/** The fields that an alert of this rule says something about. */
function fieldsBehind(rule: RuleRecord): string[][] {
  let fields = fieldsByRule.get(rule);
  if (!fields) {
    const filtered = rule.filter ? fieldsOf(parseFilter(rule.filter)) : [];
    fields = filtered
      .filter(([first = '']) => !OPEN_FIELDS.has(first))
      .map((path) => (path.includes('*') ? path.slice(0, path.indexOf('*')) : path));
    if (rule.condition.type === 'threshold') fields.push(watchedPath(rule.condition));
    fieldsByRule.set(rule, fields);
  }
  return fields;
}

/** An alert with no regard to who asks, as a webhook gets it. */
export function describeAlert(
  rule: RuleRecord,
  alert: AlertRecord,
  episode: Episode,
): Omit<Alert, 'mayAcknowledge'> {
  const { thingId, timesFired } = alert;
  return {
    id: alertId(rule.id, thingId),
    ruleId: rule.id,
    ruleName: rule.name,
    type: rule.condition.type,
    severity: rule.severity,
    thingId,
    state: episode.resolvedAt === null ? 'firing' : 'resolved',
    ...episode,
    timesFired,
  };
}

/** Who may see and change rules and their alerts. */
export class AlertViews {
  readonly #data: Reader;
  readonly #guard: Guard;
  readonly #users: Users;

  constructor({ data, guard, users }: { data: Reader; guard: Guard; users: Users }) {
    this.#data = data;
    this.#guard = guard;
    this.#users = users;
  }

  /** Users of the whole fleet share their rules. Anyone else's are theirs, and the admins'. */
  showsRule(principal: Principal, rule: RuleRecord): boolean {
    if (rule.author === principal.name || hasRole(principal, 'admin')) return true;
    const author = this.#users.principal(rule.author);
    if (!author || !isFleetWide(author) || !isFleetWide(principal)) return false;
    return rule.thingId === undefined || this.#guard.sees(principal, findThing(this.#data, rule.thingId));
  }

  viewRule(principal: Principal, rule: RuleRecord): AlertRule {
    return { ...rule, mayEdit: hasRole(principal, 'operator') };
  }

  shows(principal: Principal, { ruleId, thingId, episode }: AlertRecord): boolean {
    const rule = this.#data.get(ruleRecords, ruleId);
    if (!rule || !episode || !this.showsRule(principal, rule)) return false;
    if (thingId === null) return concern(this.#data, principal, null) !== 'none';
    const scope = this.#guard.rights(principal, findThing(this.#data, thingId)).readThing;
    const seesThing = rule.condition.type === 'security' ? scope.here : scope.any;
    return seesThing && fieldsBehind(rule).every((path) => scope.at(path).all);
  }

  view(principal: Principal, alert: AlertRecord): Alert | undefined {
    const rule = this.#data.get(ruleRecords, alert.ruleId);
    if (!rule || !alert.episode || !this.shows(principal, alert)) return undefined;
    return { ...describeAlert(rule, alert, alert.episode), mayAcknowledge: hasRole(principal, 'operator') };
  }
}
