import type { Json } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import type { Finding, Measure, Zone } from './episode.ts';
import type { Watch } from './record.ts';
import type { Sample } from './samples.ts';
import type { Condition, ValueCondition } from './schemas.ts';

/** Over a shorter time, the error in the readings' times would make up most of a rate. */
const SHORTEST_RATE_MS = 1000;

type Limited = Extract<Condition, { limit: number }>;

export function isOnValue(condition: Condition): condition is ValueCondition {
  return 'feature' in condition;
}

/** What a condition is about. An alert outlasts an edit of its rule only if this stays. */
export function subjectOf(condition: Condition): string {
  if (!isOnValue(condition)) return condition.type;
  return [
    condition.type,
    'limit' in condition ? condition.direction : '',
    condition.feature,
    condition.property,
  ].join('/');
}

export function measureOf(condition: Condition): Measure {
  const forMs = isOnValue(condition) ? Math.round((condition.forSeconds ?? 0) * 1000) : 0;
  if (!('limit' in condition)) return { forMs, sign: 0 };
  return { forMs, sign: condition.direction === 'above' ? 1 : -1 };
}

export function numberOf(value: Json | undefined): number | null {
  return typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean'
    ? Number(value)
    : null;
}

/** Undefined for a value that says nothing, as a sensor fault does. For a rate, `value` is the rate. */
export function zoneOf(condition: ValueCondition, value: Json | undefined): Zone | undefined {
  if (value === undefined) return 'clear';
  if (condition.type === 'fault') return value === null ? 'breach' : 'clear';
  if (value === null) return undefined;
  if (condition.type !== 'state') {
    const number = numberOf(value);
    return number === null ? undefined : zoneAgainstLimit(condition, number);
  }
  const { test, value: wanted } = condition;
  if (test === 'contains')
    return typeof value === 'string' && value.includes(String(wanted)) ? 'breach' : 'clear';
  // Many boards report a switch as 0 or 1.
  const isEqual = (numberOf(value) ?? value) === (numberOf(wanted) ?? wanted);
  return isEqual === (test === 'is') ? 'breach' : 'clear';
}

function zoneAgainstLimit({ direction, limit, hysteresis = 0 }: Limited, value: number): Zone {
  const excess = direction === 'above' ? value - limit : limit - value;
  if (excess > 0) return 'breach';
  // In binary, 18.5 - 18.7 is a little more than -0.2.
  const rounding = 4 * Number.EPSILON * (Math.abs(limit) + hysteresis);
  return excess + hysteresis <= rounding ? 'clear' : 'hold';
}

/** What a sample means, if anything. For a rate, it moves `memory.previous` on. */
export function findingOf(
  condition: ValueCondition,
  sample: Sample,
  hasDevice: boolean,
  memory: Pick<Watch, 'previous'>,
): Finding | undefined {
  const { time } = sample;
  const typed = (hasDevice && sample.user !== undefined) || undefined;
  let { value } = sample;
  if (condition.type === 'rate' && value !== undefined) {
    const [number, { previous }] = [numberOf(value), memory];
    if (number === null || typed || (previous && Math.abs(time - previous.time) < SHORTEST_RATE_MS))
      return undefined;
    memory.previous = { time, value: number };
    if (!previous || time < previous.time) return undefined;
    const rate = ((number - previous.value) * condition.perSeconds * 1000) / (time - previous.time);
    value = Number(rate.toPrecision(6));
  }
  const zone = zoneOf(condition, value);
  return zone && { time, zone, value: value ?? null, typed };
}

export function withUnit(value: Json, unit: string | undefined): string {
  const text =
    typeof value === 'string' ? stringifyJson(value.slice(0, 200)) : stringifyJson(value).slice(0, 200);
  return unit ? `${text} ${unit}` : text;
}

export function describeBreach(condition: ValueCondition, value: Json, unit?: string): string {
  const name = `${condition.feature}/${condition.property}`;
  if (condition.type === 'fault') return `${name} has a sensor fault`;
  if (condition.type === 'state') return `${name} is ${withUnit(value, unit)}`;
  const limit = `${condition.direction} ${withUnit(condition.limit, unit)}`;
  return condition.type === 'rate'
    ? `${name} changes by ${withUnit(value, unit)} in ${condition.perSeconds} s, ${limit}`
    : `${name} is ${withUnit(value, unit)}, ${limit}`;
}
