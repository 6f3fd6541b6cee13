import { isObject, type JsonObject, own, setOwn } from '../../../base/json/json.ts';
import type { DurableKind } from '../../../core/changes/kind.ts';
import type { Actor } from '../../../core/entities/actor.ts';
import { deviceSubject } from '../../../core/policies/enforcer.ts';
import type { Scope } from '../../../core/policies/scope.ts';
import { thingEvents } from '../../../core/twins/changes.ts';
import type { ThingEvent } from '../../../core/twins/events.ts';
import { Guard } from '../../../core/twins/guard.ts';
import { forEachPoint } from '../../../core/twins/points.ts';
import { provenanceOf } from '../../../core/twins/provenance.ts';
import { asFeaturesPatch } from '../../../core/twins/readings.ts';
import {
  findThing,
  isLive,
  type LiveThing,
  type ThingChange,
  type ThingRecord,
} from '../../../core/twins/record.ts';
import type { Reader } from '../../../storage/contract/collection.ts';

/** A change, with what a target's subjects may read of its thing. */
export interface Change {
  readonly event: ThingEvent;
  readonly scope: Scope;
  readonly isReading: boolean;
}

type Kind<Event> = DurableKind<Event, ThingRecord, ThingChange>;

const FEATURES = ['features'];

/** Each change that gives values to properties, as a merge of just those. */
const readingEvents: Kind<ThingEvent> = {
  collection: thingEvents.collection,
  describe: ({ key, change, after }) => (isLive(after) ? readingEvent(key, change, after) : undefined),
  recall(logged, reader) {
    const record = thingEvents.recall(logged, reader)?.record ?? findThing(reader, logged.key);
    return record && readingEvent(logged.key, logged.change, record);
  },
};

/** The twin events or the readings of which `actor` may see something. */
export function changesFor(actor: Actor, isReading: boolean): Kind<Change> {
  const kind = isReading ? readingEvents : thingEvents;
  const guarded = (event: ThingEvent | undefined, reader: Reader): Change | undefined => {
    const scope = event && new Guard(reader).rights(actor, event.record).readThing;
    return event && scope?.any ? { event, scope, isReading } : undefined;
  };
  return {
    collection: kind.collection,
    describe: (committed, reader) => guarded(kind.describe(committed, reader), reader),
    recall: (logged, reader) => guarded(kind.recall(logged, reader), reader),
  };
}

function readingEvent(thingId: string, change: ThingChange, record: LiveThing): ThingEvent | undefined {
  const value = valuesOf(change);
  if (value === undefined) return undefined;
  return {
    thingId,
    action: 'merged',
    path: FEATURES,
    value,
    revision: record.revision,
    at: change.at,
    cause: 'cause' in change ? change.cause : { subject: deviceSubject(thingId) },
    provenance: provenanceOf(change),
    record,
  };
}

/** In the shape of a thing's `features`. */
function valuesOf(change: ThingChange): JsonObject | undefined {
  const isWhole = change.op === 'reading' && !change.late && !change.faults && !change.isCopy;
  if (isWhole && holdsOnlyValues(change.patch)) return asFeaturesPatch(change.patch);
  let features: JsonObject | undefined;
  forEachPoint(change, (feature, property, _time, point) => {
    const path = property.split('/');
    const last = path.pop() ?? '';
    features ??= {};
    setOwn([feature, 'properties', ...path].reduce(childOf, features), last, point);
  });
  return features;
}

/** True of nearly every reading: it removes nothing, and has no empty part. */
function holdsOnlyValues(patch: JsonObject): boolean {
  let hasAny = false;
  for (const key in patch) {
    const value = patch[key];
    if (value === null || (isObject(value) && !holdsOnlyValues(value))) return false;
    hasAny = true;
  }
  return hasAny;
}

function childOf(parent: JsonObject, key: string): JsonObject {
  const known = own(parent, key);
  if (isObject(known)) return known;
  const child = {};
  setOwn(parent, key, child);
  return child;
}
