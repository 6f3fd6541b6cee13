import { isObject, type JsonObject } from '../../base/json/json.ts';
import { noteIncident } from '../../core/twins/incidents.ts';
import { type LiveThing, things } from '../../core/twins/record.ts';
import { describeBreach, subjectOf } from '../../features/alerts/conditions.ts';
import {
  type Firing,
  firingKey,
  firings,
  type RuleRecord,
  ruleRecords,
  watchesKey,
  watchRecords,
} from '../../features/alerts/record.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import { type DemoDevice, NURSERY, OWNER } from './demo-devices.ts';
import { MODELS } from './models.ts';
import { HOUR_MS, rounded } from './signals.ts';

const DAY_MS = 24 * HOUR_MS;
const STEP_MS = HOUR_MS / 4;
const PAST_MS = 30 * DAY_MS;

const POWER_CUT = { ago: 5 * DAY_MS, length: 9 * HOUR_MS };
/** From noon on its day. */
const STUCK_VENT = { ago: 2 * DAY_MS, length: 5 * HOUR_MS, degrees: 14 };
/** The workshop's humidity, as a share of what its live readings show. */
const WORKSHOP_WAS_DRY = 0.4;

const TOO_WARM = {
  type: 'threshold',
  feature: 'climate',
  property: 'temperature',
  direction: 'above',
  limit: 28,
} as const;

/** The first has fired in the past, and the second fires now. */
export const RULES = [
  {
    id: 'demo-too-warm',
    name: 'Too warm for seedlings',
    severity: 'critical',
    thingId: 'demo:greenhouse',
    condition: TOO_WARM,
  },
  {
    id: 'demo-too-damp',
    name: 'Too damp for timber',
    severity: 'warning',
    thingId: 'demo:workshop',
    condition: { ...TOO_WARM, property: 'humidity', limit: 30, hysteresis: 3 },
  },
] as const satisfies Partial<RuleRecord>[];

interface Reading {
  readonly takenAt: number;
  readonly values: JsonObject;
}

function withEvents(thingId: string, start: number, takenAt: number, values: JsonObject): JsonObject {
  if (!isObject(values.climate)) return values;
  let [temperature, humidity] = [Number(values.climate.temperature), Number(values.climate.humidity)];
  const progress = (takenAt - new Date(start - STUCK_VENT.ago).setHours(12, 0, 0, 0)) / STUCK_VENT.length;
  if (thingId === RULES[0].thingId && progress > 0 && progress < 1)
    temperature += STUCK_VENT.degrees * Math.sin(progress * Math.PI);
  if (thingId === RULES[1].thingId) humidity *= WORKSHOP_WAS_DRY;
  return { ...values, climate: { temperature: rounded(temperature, 1), humidity: rounded(humidity, 1) } };
}

function readingsBefore({ thingId, kind }: DemoDevice, start: number): Reading[] {
  const model = MODELS[kind](thingId);
  const readings: Reading[] = [];
  for (let ago = PAST_MS; ago > 0; ago -= STEP_MS) {
    if (kind === 'weather' && ago % DAY_MS === 0)
      model.obey({ subject: 'empty-gauge', feature: null, payload: null });
    readings.push({
      takenAt: start - ago,
      values: withEvents(thingId, start, start - ago, model.read(start - ago, STEP_MS)),
    });
  }
  return readings;
}

/** The alert that the first rule would have raised. No rule judges a past that is made up. */
function writeExcursion(transaction: Transaction, { created }: LiveThing, readings: Reading[]): void {
  const [{ id: ruleId, name: ruleName, severity, thingId, condition }] = RULES;
  const degreesOf = ({ values }: Reading): number => Number(Object(values.climate).temperature);
  const warm = readings.filter((reading) => degreesOf(reading) > condition.limit);
  const [first, last] = [warm[0], warm.at(-1)];
  const rule = transaction.get(ruleRecords, ruleId);
  if (!first || !last || !rule) return;
  const note = 'The roof vent had jammed. Opened it by hand; the seedlings are fine.';
  const firing: Firing = {
    ruleId,
    ruleName,
    severity,
    thingId,
    condition,
    created,
    author: rule.author,
    number: 1,
    timesFired: 1,
    message: describeBreach(condition, degreesOf(first)),
    value: degreesOf(first),
    peak: Math.max(...warm.map(degreesOf)),
    startedAt: first.takenAt,
    firedAt: first.takenAt,
    resolvedAt: last.takenAt + STEP_MS,
    reason: 'recovered',
    acknowledged: { by: OWNER.name, at: first.takenAt + HOUR_MS, note },
  };
  const watches = transaction.get(watchRecords, watchesKey(thingId));
  const others = watches?.created === created ? watches.byRule : {};
  const watch = { since: rule.since, subject: subjectOf(condition), fired: 1, kept: 1, latest: 1 };
  transaction.write(firings, firingKey(firing), firing);
  transaction.write(watchRecords, watchesKey(thingId), { created, byRule: { ...others, [ruleId]: watch } });
}

/**
 * Makes up the month before the device was registered, with a power cut at the nursery and a hot afternoon in
 * its greenhouse. History and reports show each point as written by the demo, and none as sealed.
 */
export function writePast(transaction: Transaction, device: DemoDevice, twin: LiveThing): void {
  const { thingId, siteId, kind } = device;
  const cut = twin.created - POWER_CUT.ago;
  const losesPower = siteId === NURSERY && kind !== 'badge';
  const readings = readingsBefore(device, twin.created).filter(
    ({ takenAt }) => !losesPower || takenAt <= cut || takenAt >= cut + POWER_CUT.length,
  );
  for (const { takenAt, values } of readings)
    transaction.write(things, thingId, {
      op: 'logged',
      at: transaction.now,
      takenAt,
      late: values,
      writtenBy: OWNER.subject,
    });
  if (losesPower)
    noteIncident(transaction, thingId, { cause: 'power-off', from: cut, to: cut + POWER_CUT.length });
  if (thingId === RULES[0].thingId) writeExcursion(transaction, twin, readings);
}
