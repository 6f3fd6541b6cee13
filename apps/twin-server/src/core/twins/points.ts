import { isObject, type Json } from '../../base/json/json.ts';
import { nest } from '../../base/json/pointer.ts';
import { type ThingChange, takenAtOf } from './record.ts';

/** `property` is the path below the feature's properties, joined by slashes. A null value is a gap. */
export type PointVisitor = (feature: string, property: string, time: number, value: Json) => void;

/**
 * Visits each value that a change reports for a feature's property, at the time it was measured.
 * Arrays count as one value. A fault is a null; removing a property reports nothing.
 */
export function forEachPoint(change: ThingChange, visit: PointVisitor): void {
  if (change.op === 'logged') {
    for (const id in change.late) walk(id, '', change.late[id], change.takenAt, true, visit);
  } else if (change.op === 'reading') {
    const { patch, faults, late, takenAt, isCopy } = change;
    if (isCopy) return;
    for (const id in patch) walk(id, '', patch[id], takenAt, false, visit);
    for (const id in faults) walk(id, '', faults[id], takenAt, true, visit);
    for (const id in late) walk(id, '', late[id], takenAt, true, visit);
  } else if (change.op !== 'seen' && change.op !== 'delete') {
    const written = change.op === 'create' ? change.thing : nest(change.path, change.value);
    if (!isObject(written) || !isObject(written.features)) return;
    for (const [id, feature] of Object.entries(written.features)) {
      if (isObject(feature))
        walk(id, '', feature.properties, takenAtOf(change), change.op !== 'merge', visit);
    }
  }
}

function walk(
  feature: string,
  prefix: string,
  properties: Json | undefined,
  time: number,
  nullIsValue: boolean,
  visit: PointVisitor,
): void {
  if (!isObject(properties)) return;
  for (const key in properties) {
    const value = properties[key] ?? null;
    if (isObject(value)) walk(feature, `${prefix}${key}/`, value, time, nullIsValue, visit);
    else if (value !== null || nullIsValue) visit(feature, prefix + key, time, value);
  }
}
