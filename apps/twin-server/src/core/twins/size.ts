import { isObject, type Json, type JsonObject, own } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import { checkBytes, checkSize } from '../entities/limits.ts';
import { BLOCK_BYTES, chargeChange } from '../entities/quota.ts';
import type { LiveThing, Thing } from './record.ts';

/** Below this, measuring the whole twin costs less than keeping track of it. */
const LARGE_BYTES = 4096;

export interface Size {
  readonly bytes: number;
  /** What it was when last measured in full, and charged. */
  readonly measured: number;
}

const sizes = new WeakMap<Thing, Size>();

export function isTracked(thing: Thing): boolean {
  return sizes.has(thing);
}

/** Keeps a large twin's size for its next reading. */
export function track(thing: Thing, size: Size): void {
  if (size.bytes >= LARGE_BYTES) sizes.set(thing, size);
}

/** The size of a twin after a reading that changed what `patch` names. Throws if there is no room for it. */
export function checkGrowth(
  transaction: Transaction,
  before: LiveThing,
  after: Thing,
  patch: JsonObject,
): Size {
  const known = sizes.get(before.thing);
  if (known !== undefined) {
    const bytes = known.bytes + growthOf(before.thing, after, patch);
    // A full twin may still shrink.
    if (bytes > known.bytes) checkBytes('thing', bytes);
    if (bytes < known.measured + BLOCK_BYTES) return { bytes, measured: known.measured };
  }
  const bytes = checkSize('thing', after, before.metadata);
  chargeChange(transaction, 'thing', after.thingId, [after, before.metadata]);
  return { bytes, measured: bytes };
}

function growthOf(before: Json | undefined, after: Json | undefined, patch: Json | undefined): number {
  if (!isObject(before) || !isObject(after) || !isObject(patch)) return bytesOf(after) - bytesOf(before);
  let growth = 0;
  for (const key in patch) {
    const [was, is] = [own(before, key), own(after, key)];
    growth += growthOf(was, is, patch[key]);
    // A key comes and goes with its colon and a comma.
    growth += (Number(is !== undefined) - Number(was !== undefined)) * (bytesOf(key) + 2);
  }
  return growth;
}

function bytesOf(value: Json | undefined): number {
  return value === undefined ? 0 : Buffer.byteLength(stringifyJson(value));
}
