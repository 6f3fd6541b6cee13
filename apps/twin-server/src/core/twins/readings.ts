import { admit, type LedgerEntry, settle } from '@twinseal/envelope';
import { ApiError } from '../../base/errors.ts';
import { isObject, type Json, type JsonObject, own, setOwn } from '../../base/json/json.ts';
import { checkJson, invalidJson, quote } from '../../base/json/keys.ts';
import { mergePatch } from '../../base/json/merge.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import { deviceRights } from '../policies/enforcer.ts';
import { lossBefore, noteIncident, refusalAt } from './incidents.ts';
import {
  findThing,
  type LiveThing,
  type LoggedChange,
  type ReadingChange,
  type Thing,
  things,
  withReading,
} from './record.ts';
import { checkGrowth, isTracked, type Size, track } from './size.ts';

/** Text that takes one byte a character in JSON. */
const PLAIN_TEXT = /^[\w .:+-]*$/;

export interface Reading extends LedgerEntry {
  /** Unix time in ms. */
  readonly takenAt: number;
  /** It is for the twin alone: its original comes from the device's log. */
  readonly isCopy?: boolean;
  /** Whether `patch` holds a NaN or an infinity. */
  readonly hasFaults: boolean;
}

export interface ReadingOutcome {
  /** `denied` (by the policy) and `invalid` (keys or size) settle the reading without applying it. */
  readonly result: 'applied' | 'duplicate' | 'denied' | 'invalid' | 'no-thing';
  /** Readings that the device dropped before this one. */
  readonly lost: number;
  /** For the acknowledgement: every sequence of this boot below it is settled. */
  readonly next: number;
  readonly reason?: string;
}

type Refusal = Pick<ReadingOutcome, 'result' | 'reason'>;

/** Merges a reading into its twin at most once, in the same change that marks it as settled. */
export function applyReading(transaction: Transaction, thingId: string, reading: Reading): ReadingOutcome {
  const record = findThing(transaction, thingId);
  if (record === undefined) return { result: 'no-thing', lost: 0, next: 0 };
  const admission = admit(record.ledger ?? undefined, reading);
  if (admission === undefined) {
    const { cursor, lost } = settle(record.ledger ?? undefined, reading.boot, reading.floor);
    if (lost > 0) touchThing(transaction, thingId, reading);
    return { result: 'duplicate', lost, next: cursor.next };
  }

  const { cursor, lost, current, late } = admission;
  const at = transaction.now;
  if (lost > 0) noteIncident(transaction, thingId, lossBefore(record, reading.takenAt, lost));
  let change: ReadingChange = { op: 'reading', at, takenAt: reading.takenAt, cursor, patch: current };
  if (reading.isCopy) change = { ...change, isCopy: true };
  if (reading.hasFaults) change = { ...change, ...splitFaults(current) };
  if (late !== undefined) change = { ...change, late: withNulls(late) };

  const verdict = judge(transaction, record, reading.patch, change);
  if (verdict !== undefined && 'result' in verdict) {
    const refusal = reading.isCopy ? {} : { incident: refusalAt(reading.takenAt) };
    transaction.write(things, thingId, { op: 'seen', at, cursor, ...refusal });
    return { ...verdict, lost, next: cursor.next };
  }
  const thing = transaction.write(things, thingId, change)?.thing;
  if (thing && verdict) track(thing, verdict);
  return { result: 'applied', lost, next: cursor.next };
}

/** Adds a reading from the device's log to history, if the policy lets the device write it. */
export function applyLogged(
  transaction: Transaction,
  record: LiveThing,
  {
    patch: sent,
    takenAt,
    uncertaintyMs,
  }: Pick<Reading, 'patch'> & Pick<LoggedChange, 'takenAt' | 'uncertaintyMs'>,
): Pick<ReadingOutcome, 'result' | 'reason'> {
  const refusal = denialOf(transaction, record.thing, sent) ?? refusing(() => checkNames(sent));
  if (refusal) return refusal;
  // A removal means nothing to history, and would look like a fault there.
  const late = withNulls(mergePatch({}, sent) as JsonObject);
  transaction.write(things, record.thing.thingId, {
    op: 'logged',
    at: transaction.now,
    takenAt,
    late,
    ...(uncertaintyMs !== undefined && { uncertaintyMs }),
  });
  return { result: 'applied' };
}

/**
 * Notes that the device spoke, and with `held` that it no longer has readings below a floor. The
 * revision stays. Returns how many readings that loses, and the `next` of an acknowledgement.
 */
export function touchThing(
  transaction: Transaction,
  thingId: string,
  held?: { readonly boot: string; readonly floor: number },
): { lost: number; next: number } {
  const record = findThing(transaction, thingId);
  if (record === undefined) return { lost: 0, next: 0 };
  const settled = held && settle(record.ledger ?? undefined, held.boot, held.floor);
  const at = transaction.now;
  transaction.write(
    things,
    thingId,
    settled?.lost
      ? { op: 'seen', at, cursor: settled.cursor, incident: lossBefore(record, at, settled.lost) }
      : { op: 'seen', at },
  );
  return { lost: settled?.lost ?? 0, next: settled?.cursor.next ?? 0 };
}

/** A reading's patch in the shape of a thing's `features`. */
export function asFeaturesPatch(patch: JsonObject): JsonObject {
  const features: JsonObject = {};
  for (const id in patch) setOwn(features, id, { properties: patch[id] ?? null });
  return features;
}

/** Why the reading is refused, or else the twin's size after it, if that had to be worked out. */
function judge(
  transaction: Transaction,
  record: LiveThing,
  sent: JsonObject,
  change: ReadingChange,
): Refusal | Size | undefined {
  const { thing } = record;
  const denial = denialOf(transaction, thing, sent);
  if (denial || (!isTracked(thing) && keepsShape(thing, sent))) return denial;
  return refusing(() => {
    checkNames(sent);
    const after = withReading(thing, change.patch, change.faults);
    return checkGrowth(transaction, record, after, { features: asFeaturesPatch(sent) });
  });
}

function denialOf(transaction: Transaction, thing: Thing, sent: JsonObject): Refusal | undefined {
  const scope = deviceRights(transaction, thing.policyId, thing.thingId).writeThing.child('features');
  if (scope.all || scope.coversPatch(asFeaturesPatch(sent), thing.features)) return undefined;
  return {
    result: 'denied',
    reason: `The policy ${thing.policyId} does not let the device write all of this reading.`,
  };
}

function checkNames(sent: JsonObject): undefined {
  for (const [id, properties] of Object.entries(sent)) {
    if (properties !== null && !isObject(properties))
      throw invalidJson(`The feature ${quote(id)} needs a map of properties.`);
  }
  checkJson(withNulls(sent));
}

function refusing<Result>(check: () => Result): Result | Refusal {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return { result: 'invalid', reason: error.message };
  }
}

/**
 * Nearly every reading only puts new numbers where the twin has values already. Such a one adds no
 * key to check and next to nothing to the size, so the twin need not be measured.
 */
function keepsShape({ features }: Thing, patch: JsonObject): boolean {
  if (!isObject(features)) return false;
  for (const id in patch) {
    const feature = own(features, id);
    if (!isObject(feature) || !isObject(feature.properties) || !isObject(patch[id])) return false;
    if (!fitsInPlace(feature.properties, patch[id])) return false;
  }
  return true;
}

function fitsInPlace(current: Json | undefined, value: Json | undefined): boolean {
  if (current === undefined) return false;
  if (typeof value === 'number' || typeof value === 'boolean') return true;
  if (typeof value === 'string' && typeof current === 'string' && PLAIN_TEXT.test(value))
    return value.length <= current.length;
  if (!isObject(value) || !isObject(current)) return value === current;
  for (const key in value) if (!fitsInPlace(own(current, key), value[key])) return false;
  return true;
}

/** Moves each NaN and infinity out of a patch, since a null left in it would remove the property. */
function splitFaults(readings: JsonObject): { patch: JsonObject; faults: JsonObject } {
  const patch: JsonObject = {};
  const faults: JsonObject = {};
  for (const [key, value] of Object.entries(readings)) {
    if (isObject(value)) {
      const inner = splitFaults(value);
      setOwn(patch, key, inner.patch);
      if (Object.keys(inner.faults).length > 0) setOwn(faults, key, inner.faults);
    } else if (typeof value === 'number' && !Number.isFinite(value)) {
      setOwn(faults, key, null);
    } else {
      setOwn(patch, key, withNulls(value));
    }
  }
  return { patch, faults };
}

function withNulls(value: JsonObject): JsonObject;
function withNulls(value: Json): Json;
function withNulls(value: Json): Json {
  if (Array.isArray(value)) return value.map((item) => withNulls(item));
  if (!isObject(value)) return typeof value === 'number' && !Number.isFinite(value) ? null : value;
  const copy: JsonObject = {};
  for (const key in value) setOwn(copy, key, withNulls(value[key] ?? null));
  return copy;
}
