import { isObject, type Json, type JsonObject, own } from '../../base/json/json.ts';
import { getAt } from '../../base/json/pointer.ts';
import { stringifyJson } from '../../base/json/text.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import { checkBytes, checkSize } from '../entities/limits.ts';
import { BLOCK_BYTES, chargeChange, weightOf } from '../entities/quota.ts';
import type { Amendment, LiveThing, Thing } from './record.ts';

/** Below this, measuring the whole twin costs less than keeping track of it. */
const LARGE_BYTES = 4096;

export interface Size {
  readonly bytes: number;
  /** By how much its weight in its maker's quota has changed since that was last charged. */
  readonly uncharged: number;
}

const sizes = new WeakMap<Thing, Size>();

export function isTracked(thing: Thing): boolean {
  return sizes.has(thing);
}

/** Keeps a large twin's size for its next change. */
export function track(thing: Thing, size: Size): void {
  if (size.bytes >= LARGE_BYTES) sizes.set(thing, size);
}

/** Whether an edit only puts a number in the place of one that is at least as long, which needs no room. */
export function isNoLarger(edit: Amendment, thing: Thing): boolean {
  if (edit.op !== 'put' || typeof edit.value !== 'number') return false;
  const current = getAt(thing, edit.path);
  return typeof current === 'number' && String(edit.value).length <= String(current).length;
}

/** Measures and charges all of a twin. Throws if there is no room for it. */
export function checkWhole(transaction: Transaction, thing: Thing, metadata: JsonObject | null): Size {
  const bytes = checkSize('thing', thing, metadata);
  chargeChange(transaction, 'thing', thing.thingId, [thing, metadata]);
  return { bytes, uncharged: 0 };
}

/** `checkWhole` after a change to the parts that `patch` names, which for a large twin are all it looks at. */
export function checkGrowth(transaction: Transaction, before: LiveThing, after: Thing, patch: Json): Size {
  const known = sizes.get(before.thing);
  if (known !== undefined) {
    const bytes = known.bytes + growthOf(before.thing, after, patch, lengthOf);
    const uncharged = known.uncharged + growthOf(before.thing, after, patch, weightOf);
    if (bytes > known.bytes) checkBytes('thing', bytes);
    if (Math.abs(uncharged) < BLOCK_BYTES) return { bytes, uncharged };
  }
  return checkWhole(transaction, after, before.metadata);
}

function growthOf(
  before: Json | undefined,
  after: Json | undefined,
  patch: Json | undefined,
  measure: (value: Json) => number,
): number {
  if (!isObject(before) || !isObject(after) || !isObject(patch))
    return (after === undefined ? 0 : measure(after)) - (before === undefined ? 0 : measure(before));
  let growth = 0;
  for (const key in patch) {
    const [was, is] = [own(before, key), own(after, key)];
    growth += growthOf(was, is, patch[key], measure);
    // A key comes and goes with its colon and a comma.
    growth += (Number(is !== undefined) - Number(was !== undefined)) * (measure(key) + 2);
  }
  return growth;
}

function lengthOf(value: Json): number {
  return Buffer.byteLength(stringifyJson(value));
}
