import { isObject, type Json, type JsonObject, own, setOwn } from './json.ts';
import { type Changes, isWide, withChanges } from './wide.ts';

/** Applies a merge patch (RFC 7396). What the patch leaves alone is shared with `target`. */
export function mergePatch(target: Json | undefined, patch: JsonObject): JsonObject;
export function mergePatch(target: Json | undefined, patch: Json): Json;
export function mergePatch(target: Json | undefined, patch: Json): Json {
  if (!isObject(patch)) return patch;
  if (isObject(target) && isWide(target)) return mergeIntoWide(target, patch, mergePatch, undefined);
  const merged: JsonObject = isObject(target) ? { ...target } : {};
  for (const key in patch) {
    const value = patch[key] ?? null;
    if (value === null) delete merged[key];
    else setOwn(merged, key, isObject(value) ? mergePatch(own(merged, key), value) : value);
  }
  return merged;
}

/** Lays `top` over `base` as a merge patch would, but keeps its nulls as values. */
export function overlay(base: Json | undefined, top: JsonObject): JsonObject {
  if (isObject(base) && isWide(base)) return mergeIntoWide(base, top, overlay, null);
  const merged: JsonObject = isObject(base) ? { ...base } : {};
  for (const [key, value] of Object.entries(top)) {
    setOwn(merged, key, isObject(value) ? overlay(own(merged, key), value) : value);
  }
  return merged;
}

function mergeIntoWide(
  target: JsonObject,
  patch: JsonObject,
  merge: (target: Json | undefined, patch: JsonObject) => Json,
  forNull: null | undefined,
): JsonObject {
  const changes: Changes = new Map();
  for (const [key, value] of Object.entries(patch))
    changes.set(key, isObject(value) ? merge(own(target, key), value) : (value ?? forNull));
  return withChanges(target, changes);
}

/** Equality of JSON values, whatever the order of their keys. */
export function sameJson(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => sameJson(item, right[index]));
  }
  if (!isObject(left) || !isObject(right)) return false;
  const keys = Object.keys(left);
  return (
    keys.length === Object.keys(right).length && keys.every((key) => sameJson(left[key], own(right, key)))
  );
}

/** The part of a merge patch that changes `target`, or undefined if none does. */
export function minimisePatch(target: Json | undefined, patch: Json): Json | undefined {
  if (patch === null) return target === undefined ? undefined : null;
  if (!isObject(patch) || !isObject(target)) return sameJson(target, patch) ? undefined : patch;
  let changes: JsonObject | undefined;
  for (const [key, value] of Object.entries(patch)) {
    const change = minimisePatch(own(target, key), value);
    if (change === undefined) continue;
    changes ??= {};
    setOwn(changes, key, change);
  }
  return changes;
}
