import { getAt } from '../../base/json/pointer.ts';
import { fieldsOf } from '../../base/rql/compile.ts';
import { parseFilter } from '../../base/rql/parse.ts';
import { clock } from '../../base/time/clock.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import { isDrillThing } from '../../core/events/drill.ts';
import { concern } from '../../core/events/views.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { createMatcher, type Matcher } from '../../core/search/matcher.ts';
import { Guard } from '../../core/twins/guard.ts';
import { propertyPath } from '../../core/twins/property-path.ts';
import type { LiveThing } from '../../core/twins/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { isOnValue, measureOf, subjectOf, zoneOf } from './conditions.ts';
import type { Measure } from './episode.ts';
import type { RuleRecord } from './record.ts';
import { Sampler } from './samples.ts';

/** A filter on these fields keeps its answer until someone edits the thing. */
const STEADY_FIELDS = new Set(['thingId', 'policyId', 'definition', 'attributes', 'namespace', '_created']);

/** An enabled rule, made ready to judge things with the rights of its author. */
export class Judge {
  readonly rule: RuleRecord;
  readonly author: Principal;
  readonly subject: string;
  readonly measure: Measure;
  /** Set for a condition on a value. */
  readonly sampler: Sampler | undefined;
  /** Whether what it covers can change with a reading, or with time. */
  readonly isVolatile: boolean;
  readonly #matcher: Matcher | undefined;

  constructor(rule: RuleRecord, author: Principal) {
    const { condition, filter } = rule;
    this.rule = rule;
    this.author = author;
    this.subject = subjectOf(condition);
    this.measure = measureOf(condition);
    this.sampler = isOnValue(condition) ? new Sampler(propertyPath(condition)) : undefined;
    this.#matcher = filter === undefined ? undefined : createMatcher({ filter });
    this.isVolatile =
      filter !== undefined &&
      (filter.includes('time:') ||
        fieldsOf(parseFilter(filter)).some(([root = '']) => !STEADY_FIELDS.has(root)));
  }

  /** Null stands for the traffic that belongs to no device. Undefined if the filter is too costly for this twin. */
  covers(reader: Reader, twin: LiveThing | null): boolean | undefined {
    const { condition, thingId: only } = this.rule;
    const thingId = twin?.thing.thingId ?? null;
    if ((only !== undefined && only !== thingId) || isDrillThing(thingId)) return false;
    if (!twin)
      return condition.type === 'security' && !this.#matcher && concern(reader, this.author, null) !== 'none';
    const scope = new Guard(reader).rights(this.author, twin).readThing;
    if (!(condition.type === 'security' ? scope.here : scope.any)) return false;
    if (this.sampler && !scope.at(this.sampler.path).all) return false;
    if (condition.type === 'silence' && reader.get(deviceRecords, twin.thing.thingId)?.revocation)
      return false;
    try {
      return !this.#matcher || this.#matcher.match(twin, scope) !== undefined;
    } catch {
      return undefined;
    }
  }

  /** Whether the twin looks in breach, with no policy check. Rates and security events do not show in it. */
  suspects({ thing, lastSeen }: LiveThing, now: number): boolean {
    const { condition } = this.rule;
    if (condition.type === 'silence') {
      return lastSeen !== null && clock.since(lastSeen, now) >= condition.forSeconds * 1000;
    }
    if (!this.sampler || condition.type === 'security' || condition.type === 'rate') return false;
    return zoneOf(condition, getAt(thing, this.sampler.path)) === 'breach';
  }
}
