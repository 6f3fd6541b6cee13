import { fieldsOf } from '../../base/rql/compile.ts';
import { parseFilter } from '../../base/rql/parse.ts';
import { clock } from '../../base/time/clock.ts';
import { isFleetWide, seesFleet } from '../../core/events/views.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import type { Users } from '../../core/identity/users.ts';
import { Guard, OPEN_FIELDS } from '../../core/twins/guard.ts';
import { propertyPath } from '../../core/twins/property-path.ts';
import { findThing } from '../../core/twins/record.ts';
import { channelRecords } from '../../outbound/channels/record.ts';
import type { Reader, Store } from '../../storage/contract/collection.ts';
import { isOnValue } from './conditions.ts';
import { type Firing, firingKey, type RuleRecord, ruleRecords } from './record.ts';
import type { Alert, AlertRule } from './schemas.ts';
import { Snoozes } from './snoozes.ts';

const MAX_KNOWN_FILTERS = 1000;
const fieldsByFilter = new Map<string, string[][]>();

/** The fields that a firing says something about. */
function fieldsBehind({ condition, filter = '' }: Firing): string[][] {
  let fields = fieldsByFilter.get(filter);
  if (!fields) {
    fields = (filter ? fieldsOf(parseFilter(filter)) : [])
      .filter(([first = '']) => !OPEN_FIELDS.has(first))
      .map((path) => (path.includes('*') ? path.slice(0, path.indexOf('*')) : path));
    if (fieldsByFilter.size >= MAX_KNOWN_FILTERS) fieldsByFilter.clear();
    fieldsByFilter.set(filter, fields);
  }
  return isOnValue(condition) ? [...fields, propertyPath(condition)] : fields;
}

/** A firing with no regard to who asks, as a webhook gets it. */
export function describeFiring(firing: Firing): Omit<Alert, 'mayAcknowledge' | 'snoozedUntil'> {
  const { ruleId, ruleName, severity, thingId, message, value, peak, startedAt, firedAt, resolvedAt } =
    firing;
  return {
    id: `${ruleId}/${thingId ?? ''}`,
    firingId: firingKey(firing),
    ruleId,
    ruleName,
    type: firing.condition.type,
    severity,
    thingId,
    state: resolvedAt === null ? 'firing' : 'resolved',
    message,
    value,
    peak,
    startedAt,
    firedAt,
    resolvedAt,
    reason: firing.reason ?? null,
    late: firing.late ?? false,
    typed: firing.typed ?? null,
    timesFired: firing.timesFired,
    acknowledged: firing.acknowledged ?? null,
    actions: [...(firing.actions ?? [])],
  };
}

/** Who may see and change rules and their alerts. */
export class AlertViews {
  readonly #users: Users;
  readonly #snoozes: Snoozes;

  constructor(parts: { readonly data: Store; readonly users: Users }) {
    this.#users = parts.users;
    this.#snoozes = new Snoozes(parts);
  }

  /** Users of the whole fleet share their rules. Anyone else's are theirs, and the admins'. */
  showsRule(reader: Reader, principal: Principal, rule: RuleRecord): boolean {
    if (rule.author === principal.name || hasRole(principal, 'admin')) return true;
    const author = this.#users.principal(rule.author);
    if (!author || !isFleetWide(author) || !isFleetWide(principal)) return false;
    return rule.thingId === undefined || new Guard(reader).sees(principal, findThing(reader, rule.thingId));
  }

  /** It leaves out the channels that were deleted, so that it can be saved again as it is. */
  viewRule(reader: Reader, principal: Principal, { since: _since, ...rule }: RuleRecord): AlertRule {
    const exists = (id: string): boolean => reader.get(channelRecords, id) !== undefined;
    return {
      ...rule,
      webhookId: rule.webhookId !== undefined && exists(rule.webhookId) ? rule.webhookId : undefined,
      channelIds: rule.channelIds?.filter(exists),
      escalations: rule.escalations?.map((step) => ({ ...step, channelIds: step.channelIds.filter(exists) })),
      mayEdit: hasRole(principal, 'operator'),
    };
  }

  /** Whoever may read the fields sees the alert, whoever wrote the rule. */
  shows(reader: Reader, principal: Principal, firing: Firing): boolean {
    const { thingId, condition } = firing;
    if (thingId === null) {
      return seesFleet(principal) || reader.get(ruleRecords, firing.ruleId)?.author === principal.name;
    }
    const twin = findThing(reader, thingId);
    if (twin?.created !== firing.created) return false;
    const scope = new Guard(reader).rights(principal, twin).readThing;
    if (scope.all) return true;
    const seesThing = condition.type === 'security' ? scope.here : scope.any;
    return seesThing && fieldsBehind(firing).every((path) => scope.at(path).all);
  }

  view(reader: Reader, principal: Principal, firing: Firing): Alert | undefined {
    if (!this.shows(reader, principal, firing)) return undefined;
    const alert = describeFiring(firing);
    const rule = reader.get(ruleRecords, firing.ruleId);
    // Actions may name other things, so they show only with the rule.
    const showsActions = rule ? this.showsRule(reader, principal, rule) : hasRole(principal, 'admin');
    const snoozedMs = firing.resolvedAt === null ? this.#snoozes.remainingMs(reader, firing) : 0;
    return {
      ...alert,
      actions: showsActions ? alert.actions : [],
      snoozedUntil: snoozedMs > 0 ? clock.now() + snoozedMs : null,
      mayAcknowledge: hasRole(principal, 'operator'),
    };
  }
}
