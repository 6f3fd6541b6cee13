import { isDeepStrictEqual } from 'node:util';
import { ApiError } from '../../base/errors.ts';
import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';

import { getAt, nest, setAt } from '../../base/json/pointer.ts';
import { lineageOf, siteOf } from '../../core/sites/record.ts';
import { edited, findThing, type Thing, type ThingChange, things } from '../../core/twins/record.ts';
import { checkWhole } from '../../core/twins/size.ts';
import { desiredPath, type Inherited, idOf, typeOf, typings } from '../../core/types/record.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';

const CAUSE = { subject: 'server:type' };

/** The nearest site's value of each setting, or else the type's. */
function offeredTo(reader: Reader, thing: Thing): Map<string, Inherited> {
  const type = typeOf(reader, thing.thingId);
  const offered = new Map<string, Inherited>();
  for (const property of type?.properties ?? [])
    if (property.default !== undefined) offered.set(idOf(property), { value: property.default });
  for (const { id: siteId } of lineageOf(reader, siteOf(reader, thing)?.id).reverse())
    for (const [id, value] of Object.entries(type?.siteSettings[siteId] ?? {}))
      offered.set(id, { value, siteId });
  return offered;
}

/** Whether a user's edit names this very setting, which makes it the device's own even at the same value. */
function choosesSetting(edit: ThingChange, path: string[]): boolean {
  if ((edit.op !== 'merge' && edit.op !== 'put') || edit.cause.subject === CAUSE.subject) return false;
  const isExact = edit.op === 'merge' || edit.path.length === path.length;
  return isExact && (getAt(nest(edit.path, edit.value), path) ?? null) !== null;
}

/**
 * Writes the settings of a thing's type and site into its desired properties, from where they reach the
 * device like any other. A value of the device's own stays. Doing it twice changes nothing.
 */
export function inherit(transaction: Transaction, thingId: string, edits: readonly ThingChange[] = []): void {
  const [typing, record] = [transaction.get(typings, thingId), findThing(transaction, thingId)];
  if (!typing || !record) return;
  const offered = offeredTo(transaction, record.thing);
  const inherited: Record<string, Inherited> = {};
  let patch: Json = {};
  for (const id of new Set([...Object.keys(typing.inherited), ...offered.keys()])) {
    const path = desiredPath(id);
    const [value, offer] = [getAt(record.thing, path), offered.get(id)];
    const isOwn = value !== typing.inherited[id]?.value || edits.some((edit) => choosesSetting(edit, path));
    if (value !== undefined && isOwn) continue;
    if (offer) inherited[id] = offer;
    if (offer?.value !== value) patch = setAt(patch, path, offer?.value ?? null);
  }
  if (isObject(patch) && 'features' in patch && !merge(transaction, thingId, patch)) return;
  if (typing.typeId === null) transaction.write(typings, thingId, null);
  else if (!isDeepStrictEqual(inherited, typing.inherited))
    transaction.write(typings, thingId, { ...typing, inherited });
}

/** False if the twin is too full to take it. */
function merge(transaction: Transaction, thingId: string, patch: JsonObject): boolean {
  const edit = { op: 'merge', path: [], value: patch } as const;
  const record = findThing(transaction, thingId);
  try {
    if (record) checkWhole(transaction, edited(record.thing, edit), record.metadata);
  } catch (error) {
    if (error instanceof ApiError) return false;
    throw error;
  }
  transaction.write(things, thingId, { ...edit, at: transaction.now, cause: CAUSE });
  return true;
}
