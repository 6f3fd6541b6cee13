import { isObject, type Json, type JsonObject, setOwn } from '../../base/json/json.ts';
import type { Scope } from '../policies/scope.ts';
import { OPEN_FIELDS } from '../twins/guard.ts';
import type { Signal } from './signal.ts';

/**
 * The readable part of something written. Unlike a read it drops the objects that hiding has emptied,
 * which would tell where a hidden value changed.
 */
function readablePart(scope: Scope, value: Json): Json | undefined {
  const entries = scope.all || !isObject(value) ? [] : Object.entries(value);
  if (entries.length === 0) return scope.view(value);
  let visible: JsonObject | undefined;
  for (const [key, child] of entries) {
    const part = readablePart(scope.child(key), child);
    if (part === undefined) continue;
    visible ??= {};
    setOwn(visible, key, part);
  }
  return visible;
}

/** What a reader sees of a change that has the shape of a thing. */
export function visibleChange(scope: Scope, change: JsonObject): JsonObject {
  if (scope.all) return change;
  const visible: JsonObject = {};
  for (const [key, value] of Object.entries(change)) {
    const part = OPEN_FIELDS.has(key) ? value : readablePart(scope.child(key), value);
    if (part !== undefined) setOwn(visible, key, part);
  }
  return visible;
}

/** An event or a command with only the readable part of its value, or undefined if none is readable. */
export function visibleSignal(scope: Scope, signal: Signal): Signal | undefined {
  const { path, value } = signal;
  const atPath = scope.at(path);
  if (atPath.all) return signal;
  if (value === undefined) return atPath.here ? signal : undefined;
  const part = readablePart(atPath, value);
  if (part === undefined) return undefined;
  return { ...signal, value: path.length === 0 && isObject(value) ? visibleChange(scope, value) : part };
}
